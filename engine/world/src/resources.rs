use std::any::Any;

use dyn_clone::DynClone;

trait Resource: Any + DynClone + Send + Sync {}

impl<T: Any + Clone + Send + Sync> Resource for T {}

dyn_clone::clone_trait_object!(Resource);

/// At most one value of each type.
#[derive(Clone, Default)]
pub struct Resources(Vec<Box<dyn Resource>>);

impl Resources {
    /// The value of a type, if there is one.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|it| (&**it as &dyn Any).downcast_ref())
    }

    /// The value of a type, which is made if need be.
    pub fn get_or_insert_with<T: Any + Clone + Send + Sync>(
        &mut self,
        make: impl FnOnce() -> T,
    ) -> &mut T {
        if self.get::<T>().is_none() {
            self.0.push(Box::new(make()));
        }
        let mut all = self.0.iter_mut();
        all.find_map(|it| (&mut **it as &mut dyn Any).downcast_mut()).expect("it has been added")
    }
}
