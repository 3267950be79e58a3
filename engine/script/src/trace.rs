//! Stack traces: the calls that an error was thrown in, and what had led to them.

use std::{cell::RefCell, rc::Rc, sync::Arc};

use mlua::Lua;
use riposte_assets::Assets;
use riposte_world::{Error, StackFrame};

use crate::{
    Token,
    host::Source,
    tokens,
    vm::{Moment, Site, Stack},
};

/// Why the engine calls a script's function: a timer, a task, a tween or an event.
pub(crate) struct Cause {
    /// Such as "set the timer".
    deed: &'static str,
    event: Option<Arc<str>>,
    place: Option<Place>,
    /// For an event: the subscription to it.
    earlier: Option<Rc<Cause>>,
}

/// A script, and a line of it.
pub(crate) type Place = (Arc<str>, usize);

/// The line that has called the running binding.
pub(crate) fn calling_line(lua: &Lua) -> Option<Place> {
    Stack::with_current(lua, |stack| {
        stack.calls().next().map(|call| (call.file.into(), call.line()))
    })
}

impl Cause {
    /// Something that the running line has done.
    pub(crate) fn here(lua: &Lua, deed: &'static str) -> Rc<Self> {
        Rc::new(Self { deed, event: None, place: calling_line(lua), earlier: None })
    }

    pub(crate) fn event(
        name: Arc<str>,
        sender: Option<Place>,
        earlier: Option<Rc<Self>>,
    ) -> Rc<Self> {
        let deed = if sender.is_some() { "sent the event" } else { "the engine sent the event" };
        Rc::new(Self { deed, event: Some(name), place: sender, earlier })
    }

    fn frame(&self) -> StackFrame {
        let name =
            self.event.as_ref().map_or(self.deed.into(), |it| format!("{} `{it}`", self.deed));
        StackFrame { place: self.place.clone(), name, is_call: false }
    }
}

/// What a function is called on the line where it begins. Lua knows only what its caller calls it,
/// and nothing when that is the engine.
fn declared_name(line: &str) -> Option<&str> {
    let (_, keyword) = tokens(line)
        .find(|(token, range)| *token == Token::Keyword && line[range.clone()] == *"function")?;
    let is_in_a_name = |letter: char| letter.is_alphanumeric() || "_.:".contains(letter);
    let after = line[keyword.end..].trim_start().split(|it| !is_in_a_name(it)).next();
    let before = || {
        line[..keyword.start]
            .trim_end()
            .strip_suffix('=')?
            .trim_end()
            .rsplit(|it| !is_in_a_name(it))
            .next()
    };
    after.filter(|it| !it.is_empty()).or_else(before).filter(|it| !it.is_empty())
}

/// What to call the function that begins on a line of a script. Line 0 stands for the file's top level.
pub fn function_name(assets: &Assets, file: &str, first_line: usize) -> String {
    let Some(index) = first_line.checked_sub(1) else { return "the top level".into() };
    let source = assets.data::<Source>(file).ok().flatten();
    let name = source.as_ref().and_then(|source| declared_name(source.0.lines().nth(index)?));
    name.map_or_else(|| format!("the function on line {first_line}"), str::to_owned)
}

/// Puts traces together.
pub(crate) struct Tracebacks {
    assets: Assets,
    /// Why the running code was called.
    pub(crate) cause: RefCell<Option<Rc<Cause>>>,
    /// The error that a script's own coroutine last died of, with its text. The script may throw that again.
    caught: RefCell<Option<(String, Error)>>,
}

impl Tracebacks {
    pub(crate) fn new(assets: Assets) -> Self {
        Self { assets, cause: RefCell::default(), caught: RefCell::default() }
    }

    fn frames_of(&self, sites: &[Option<Site>]) -> Vec<StackFrame> {
        let frame = |site: &Option<Site>| match site {
            Some(Site { file, line, first_line, .. }) => StackFrame {
                place: Some((file.clone(), *line)),
                name: function_name(&self.assets, file, *first_line),
                is_call: true,
            },
            None => StackFrame { place: None, name: "(more calls)".into(), is_call: false },
        };
        let cause = self.cause.borrow();
        let causes = std::iter::successors(cause.as_deref(), |cause| cause.earlier.as_deref());
        sites.iter().map(frame).chain(causes.map(Cause::frame)).collect()
    }

    pub(crate) fn frames(&self, stack: &Stack) -> Vec<StackFrame> {
        self.frames_of(&stack.sites())
    }

    /// Gives an error its file, line and trace. Lua's own prefix is not enough: it shortens long paths,
    /// and errors from the engine have none.
    pub(crate) fn place(&self, sites: &[Option<Site>], error: Error) -> Error {
        let message = error.cause();
        let prefixed = sites.iter().flatten().find_map(|site| {
            Some((site, message.strip_prefix(&format!("{}:{}: ", site.short_file, site.line))?))
        });
        let Some((site, cause)) =
            prefixed.or(sites.iter().flatten().next().map(|it| (it, message)))
        else {
            return error;
        };
        let error = match error.file() {
            Some(_) => error.clone(),
            None => Error::new(cause).in_file(&*site.file).at_line(site.line),
        };
        error.with_trace(self.frames_of(sites))
    }

    /// The same, with the stack as it was when the error was thrown.
    pub(crate) fn locate(&self, stack: &Stack, error: Error) -> Error {
        let caught = self.caught.take();
        if !error.trace().is_empty() {
            return error;
        }
        match caught.filter(|(text, _)| error.cause().ends_with(text)) {
            Some((text, first)) if text == error.cause() => first,
            Some((_, first)) => self.place(&stack.sites(), error).with_trace(first.trace().into()),
            None => {
                let error = self.place(&stack.sites(), error);
                stack.tell(Moment::Throw(&error));
                error
            }
        }
    }

    /// Notes an error that a script's own coroutine has died of.
    pub(crate) fn note_caught(&self, stack: &Stack, error: Error) {
        if stack.depth_in(stack.thread(), 1) == Some(1) {
            let text = error.cause().to_owned();
            let located = self.locate(stack, error);
            self.caught.replace(Some((text, located)));
        }
    }

    /// A script can throw an error again only before it next returns to the engine.
    #[inline]
    pub(crate) fn forget_caught(&self) {
        self.caught.take();
    }
}

#[cfg(test)]
mod tests {
    use super::declared_name;

    #[test]
    fn a_function_is_named_as_its_line_declares_it() {
        for (line, name) in [
            ("function Door:on_hit(event)", Some("Door:on_hit")),
            ("  local function damp (a, b) -- function other()", Some("damp")),
            ("M.states.idle = function(self)", Some("M.states.idle")),
            ("return { update=function()", Some("update")),
            ("timer.after(1, function()", None),
            ("print('function lie()')", None),
        ] {
            assert_eq!(declared_name(line), name, "{line}");
        }
    }
}
