use std::any::Any;

/// At most one value of each type.
#[derive(Default)]
pub struct Resources(Vec<Box<dyn Any + Send + Sync>>);

impl Resources {
    /// The value of a type, if there is one.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|it| it.downcast_ref())
    }

    /// The value of a type, which is made if need be.
    pub fn get_or_insert_with<T: Any + Send + Sync>(&mut self, make: impl FnOnce() -> T) -> &mut T {
        if self.get::<T>().is_none() {
            self.0.push(Box::new(make()));
        }
        self.0.iter_mut().find_map(|it| it.downcast_mut()).expect("it has just been added")
    }
}
