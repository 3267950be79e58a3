//! The C expression in a catalog's `Plural-Forms`, which picks a form for a count `n`.

/// From the loosest to the tightest. Of two that start alike, the longer comes first.
const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];
/// Real ones have under 200 bytes. It also bounds how deep the reader goes.
const LONGEST: usize = 500;

struct Reader<'a> {
    rest: &'a str,
    count: u64,
}

impl Reader<'_> {
    fn take(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn choice(&mut self) -> Option<u64> {
        let condition = self.operation(0)?;
        if !self.take("?") {
            return Some(condition);
        }
        let yes = self.choice()?;
        let no = self.take(":").then(|| self.choice())??;
        Some(if condition != 0 { yes } else { no })
    }

    fn operation(&mut self, level: usize) -> Option<u64> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut left = self.operation(level + 1)?;
        while let Some(operator) = operators.iter().find(|it| self.take(it)) {
            let right = self.operation(level + 1)?;
            left = match *operator {
                "||" => (left != 0 || right != 0).into(),
                "&&" => (left != 0 && right != 0).into(),
                "==" => (left == right).into(),
                "!=" => (left != right).into(),
                "<=" => (left <= right).into(),
                ">=" => (left >= right).into(),
                "<" => (left < right).into(),
                ">" => (left > right).into(),
                "+" => left.wrapping_add(right),
                "-" => left.wrapping_sub(right),
                "*" => left.wrapping_mul(right),
                "/" => left.checked_div(right)?,
                _ => left.checked_rem(right)?,
            };
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<u64> {
        if self.take("n") {
            Some(self.count)
        } else if self.take("!") {
            Some((self.operand()? == 0).into())
        } else if self.take("(") {
            self.choice().filter(|_| self.take(")"))
        } else {
            let text = self.rest.trim_start();
            self.rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
            text[..text.len() - self.rest.len()].parse().ok()
        }
    }
}

/// None if the expression cannot be read.
pub(crate) fn form(expression: &str, count: u64) -> Option<usize> {
    let mut reader = Reader { rest: Some(expression).filter(|it| it.len() <= LONGEST)?, count };
    reader.choice().filter(|_| reader.rest.trim().is_empty())?.try_into().ok()
}
