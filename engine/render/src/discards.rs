//! Puts off a project shader's `discard`. naga ends the invocation there, which leaves its neighbours'
//! derivatives undefined. So it only sets a flag, which `shaders/surface.wesl` tests after the last of those.

use naga::{Block, Expression, Literal, Module, Span, Statement};

const FLAG: &str = "package_is_discarded";

struct Replacement {
    set_flag: Statement,
    leave: Statement,
}

impl Replacement {
    /// Returns whether there was any.
    fn apply(&self, block: &mut Block, is_in_loop: bool) -> bool {
        let mut has_any = false;
        for statement in block.iter_mut() {
            has_any |= match statement {
                Statement::Kill => {
                    // A loop may have no other way out.
                    let leave = is_in_loop.then(|| self.leave.clone());
                    let both = [self.set_flag.clone()].into_iter().chain(leave);
                    *statement = Statement::Block(Block::from_vec(both.collect()));
                    true
                }
                Statement::Block(inner) => self.apply(inner, is_in_loop),
                Statement::If { accept, reject, .. } => {
                    self.apply(accept, is_in_loop) | self.apply(reject, is_in_loop)
                }
                Statement::Switch { cases, .. } => cases
                    .iter_mut()
                    .fold(false, |any, case| self.apply(&mut case.body, is_in_loop) | any),
                Statement::Loop { body, .. } => self.apply(body, true),
                _ => false,
            };
        }
        has_any
    }
}

pub(crate) fn defer(module: &mut Module) {
    let flag = module.global_variables.iter().find(|(_, it)| it.name.as_deref() == Some(FLAG));
    let Some((flag, _)) = flag else { return };
    for (_, function) in module.functions.iter_mut() {
        let mut changed = function.clone();
        let mut add = |expression| changed.expressions.append(expression, Span::UNDEFINED);
        let pointer = add(Expression::GlobalVariable(flag));
        let value = add(Expression::Literal(Literal::Bool(true)));
        let result = function.result.as_ref().map(|it| add(Expression::ZeroValue(it.ty)));
        let replacement = Replacement {
            set_flag: Statement::Store { pointer, value },
            leave: Statement::Return { value: result },
        };
        if replacement.apply(&mut changed.body, false) {
            // A branch may have ended with it.
            changed.body.push(replacement.leave, Span::UNDEFINED);
            *function = changed;
        }
    }
}
