use std::{
    fmt::{self, Display},
    path::{Path, PathBuf},
    sync::Arc,
};

/// A result whose error is meant to be shown to the user.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something wrong with a user's input: the file, the line where known, and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: Option<PathBuf>,
    line: Option<usize>,
    cause: String,
    trace: Option<Arc<Vec<StackFrame>>>,
}

/// A line of a stack trace: a call of a script's function, or what led to the outermost call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackFrame {
    /// A script, and a line of it.
    pub place: Option<(Arc<str>, usize)>,
    /// The function's name, or else words such as "set the timer".
    pub name: String,
    /// Whether it is a call.
    pub is_call: bool,
}

impl Display for StackFrame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((file, line)) = &self.place {
            write!(out, "{file}:{line}: ")?;
        }
        write!(out, "{}{}", if self.is_call { "in " } else { "" }, self.name)
    }
}

impl Error {
    /// An error that does not know its file yet.
    pub fn new(cause: impl Display) -> Self {
        Self { file: None, line: None, cause: cause.to_string(), trace: None }
    }

    /// Names the file at fault, unless a more specific one is already named.
    #[must_use]
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.file.get_or_insert_with(|| file.as_ref().to_owned());
        self
    }

    /// Spells the file at fault another way.
    #[must_use]
    pub fn renamed(mut self, file: impl Into<PathBuf>) -> Self {
        self.file = Some(file.into());
        self
    }

    /// Names the line at fault, counted from 1.
    #[must_use]
    pub fn at_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    /// Names the part of the file at fault, such as an entity or a field. If the error already names
    /// a file, the place lies in another, and is added as a remark.
    #[must_use]
    pub fn within(mut self, place: impl Display) -> Self {
        self.cause = match self.file {
            None => format!("{place}: {}", self.cause),
            Some(_) => format!("{} (in {place})", self.cause),
        };
        self
    }

    /// Gives another cause for the same place.
    #[must_use]
    pub fn because(self, cause: impl Display) -> Self {
        Self { cause: cause.to_string(), ..self }
    }

    /// Gives it the calls that it was thrown in, innermost first.
    #[must_use]
    pub fn with_trace(self, trace: Vec<StackFrame>) -> Self {
        Self { trace: Some(trace.into()), ..self }
    }

    /// Those calls. Only an error in Lua has any.
    pub fn trace(&self) -> &[StackFrame] {
        self.trace.as_deref().map_or(&[], Vec::as_slice)
    }

    /// The trace as indented lines that follow the error's own, unless it would only repeat the error's place.
    pub fn trace_text(&self) -> String {
        let runs = self.trace().chunk_by(PartialEq::eq).filter(|_| self.trace().len() > 1);
        let line = |run: &[StackFrame]| match run.len() {
            1 => format!("\n    {}", run[0]),
            count => format!("\n    {} ({count} times)", run[0]),
        };
        runs.map(line).collect()
    }

    /// What is wrong, without the file and line.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(out, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(out, "{}: ", file.display())?,
            (None, Some(line)) => write!(out, "line {line}: ")?,
            (None, None) => {}
        }
        out.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}

/// Returns early with an [`Error`] whose cause is the formatted text.
#[macro_export]
macro_rules! fail {
    ($($text:tt)*) => {
        return Err($crate::Error::new(format_args!($($text)*)).into())
    };
}
