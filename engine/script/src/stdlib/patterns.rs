//! Works out what a pattern search will cost, by making the same moves with a count.
//!
//! Lua's matcher cannot be interrupted, so it runs only once this has found that it will end in time.
//! Results and error messages remain Lua's own.

use riposte_world::{Error, Result};

use crate::vm::{Args, Reply};

/// Lua gives up at these itself.
const DEEPEST: usize = 200;
const MOST_CAPTURES: usize = 32;
const SPECIALS: &[u8] = b"^$*+?.([%-";

/// The allowance is spent, or Lua will refuse the pattern at this point.
struct Stop;

type Outcome<T> = std::result::Result<T, Stop>;

#[derive(Clone, Copy, PartialEq)]
enum Capture {
    Open(usize),
    Position,
    Closed(usize, usize),
}

struct Search<'a> {
    subject: &'a [u8],
    pattern: &'a [u8],
    captures: Vec<Capture>,
    steps_left: usize,
}

fn in_class(byte: u8, class: u8) -> bool {
    let found = match class.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => matches!(byte, b' ' | b'\t'..=b'\r'),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return byte == class,
    };
    found != class.is_ascii_uppercase()
}

/// `set` runs from after its opening bracket to its closing one.
fn in_set(byte: u8, set: &[u8]) -> bool {
    let (wanted, mut rest) = set.strip_prefix(b"^").map_or((true, set), |rest| (false, rest));
    loop {
        let (found, length) = match *rest {
            [] | [_] => return !wanted,
            [b'%', class, ..] => (in_class(byte, class), 2),
            [low, b'-', high, _, ..] => ((low..=high).contains(&byte), 3),
            [single, ..] => (single == byte, 1),
        };
        if found {
            return wanted;
        }
        rest = &rest[length..];
    }
}

impl<'a> Search<'a> {
    fn step(&mut self, steps: usize) -> Outcome<()> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        if self.steps_left == 0 { Err(Stop) } else { Ok(()) }
    }

    /// Splits off the part of a pattern that stands for one character.
    fn item(&mut self, pattern: &'a [u8]) -> Outcome<(&'a [u8], &'a [u8])> {
        let length = match pattern {
            [b'%', ..] => 2,
            [b'[', rest @ ..] => {
                let mut end = 1 + usize::from(rest.starts_with(b"^"));
                // The first member may be a closing bracket.
                loop {
                    end += 1 + usize::from(*pattern.get(end).ok_or(Stop)? == b'%');
                    if pattern.get(end) == Some(&b']') {
                        break end + 1;
                    }
                }
            }
            _ => 1,
        };
        self.step(length)?;
        pattern.split_at_checked(length).ok_or(Stop)
    }

    fn fits(&mut self, item: &[u8], at: usize) -> Outcome<bool> {
        self.step(item.len())?;
        Ok(self.subject.get(at).is_some_and(|&byte| match item {
            [b'.'] => true,
            [b'%', class] => in_class(byte, *class),
            [b'[', set @ ..] => in_set(byte, set),
            _ => item == [byte],
        }))
    }

    /// Where a match of a pattern that starts at a place ends.
    fn end(
        &mut self,
        mut at: usize,
        mut pattern: &'a [u8],
        depth: usize,
    ) -> Outcome<Option<usize>> {
        if depth > DEEPEST {
            return Err(Stop);
        }
        loop {
            self.step(2)?;
            let next = match pattern {
                [] => return Ok(Some(at)),
                [b'(' | b')', ..] => return self.capture(at, pattern, depth + 1),
                [b'$'] => return Ok((at == self.subject.len()).then_some(at)),
                [b'%', b'b' | b'f' | b'0'..=b'9', ..] => self.special(at, &pattern[1..])?,
                _ => match self.item(pattern)? {
                    (item, [b'*' | b'?' | b'-', rest @ ..]) if !self.fits(item, at)? => {
                        Some((at, rest))
                    }
                    (_, [b'?', rest @ ..]) => match self.end(at + 1, rest, depth + 1)? {
                        None => Some((at, rest)),
                        found => return Ok(found),
                    },
                    (item, [repeat @ (b'*' | b'+' | b'-'), rest @ ..]) => {
                        return self.repeat(at, item, *repeat, rest, depth + 1);
                    }
                    (item, rest) => self.fits(item, at)?.then_some((at + 1, rest)),
                },
            };
            let Some(next) = next else { return Ok(None) };
            (at, pattern) = next;
        }
    }

    fn repeat(
        &mut self,
        at: usize,
        item: &[u8],
        how: u8,
        rest: &'a [u8],
        depth: usize,
    ) -> Outcome<Option<usize>> {
        let mut last = at;
        loop {
            if how == b'-'
                && let Some(end) = self.end(last, rest, depth)?
            {
                return Ok(Some(end));
            }
            if !self.fits(item, last)? {
                break;
            }
            last += 1;
        }
        for from in (at + usize::from(how == b'+')..=last).rev().take_while(|_| how != b'-') {
            if let Some(end) = self.end(from, rest, depth)? {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }

    fn capture(&mut self, at: usize, pattern: &'a [u8], depth: usize) -> Outcome<Option<usize>> {
        if let [b')', rest @ ..] = pattern {
            let open = |(index, capture): (usize, &Capture)| match *capture {
                Capture::Open(start) => Some((index, start)),
                _ => None,
            };
            let (index, start) =
                self.captures.iter().enumerate().rev().find_map(open).ok_or(Stop)?;
            self.captures[index] = Capture::Closed(start, at);
            let end = self.end(at, rest, depth)?;
            self.captures[index] = Capture::Open(start);
            return Ok(end);
        }
        if self.captures.len() >= MOST_CAPTURES {
            return Err(Stop);
        }
        let is_position = pattern.starts_with(b"()");
        self.captures.push(if is_position { Capture::Position } else { Capture::Open(at) });
        let end = self.end(at, &pattern[1 + usize::from(is_position)..], depth)?;
        self.captures.pop();
        Ok(end)
    }

    /// A balanced pair, a frontier or a back-reference, without its `%`.
    fn special(&mut self, at: usize, pattern: &'a [u8]) -> Outcome<Option<(usize, &'a [u8])>> {
        let ahead = &self.subject[at..];
        match pattern {
            [b'b', open, close, rest @ ..] => {
                let mut depth = 1;
                for (offset, byte) in
                    ahead.iter().enumerate().skip(1).take_while(|_| ahead[0] == *open)
                {
                    self.step(1)?;
                    depth += if byte == close { -1 } else { i32::from(byte == open) };
                    if depth == 0 {
                        return Ok(Some((at + offset + 1, rest)));
                    }
                }
                Ok(None)
            }
            [b'f', b'[', ..] => {
                let (set, rest) = self.item(&pattern[1..])?;
                let [before, here] = [self.subject[..at].last(), ahead.first()]
                    .map(|byte| in_set(byte.copied().unwrap_or(0), &set[1..]));
                Ok((!before && here).then_some((at, rest)))
            }
            [digit @ b'1'..=b'9', rest @ ..] => {
                match self.captures.get(usize::from(digit - b'1')) {
                    Some(&Capture::Closed(start, end)) => {
                        self.step((end - start) / 16)?;
                        Ok(ahead
                            .starts_with(&self.subject[start..end])
                            .then_some((at + end - start, rest)))
                    }
                    Some(Capture::Position) => Ok(None),
                    _ => Err(Stop),
                }
            }
            _ => Err(Stop),
        }
    }

    /// Reports where each of the first few matches ends.
    fn run(
        &mut self,
        from: usize,
        may_anchor: bool,
        most: usize,
        mut found: impl FnMut(usize),
    ) -> Outcome<()> {
        let anchored = self.pattern.strip_prefix(b"^").filter(|_| may_anchor);
        let (mut at, mut last_end, mut count) = (from, None, 0);
        while at <= self.subject.len() && count < most {
            match self.end(at, anchored.unwrap_or(self.pattern), 1)? {
                Some(end) if Some(end) != last_end => {
                    found(end);
                    (at, last_end, count) = (end, Some(end), count + 1);
                }
                _ => at += 1,
            }
            if anchored.is_some() {
                break;
            }
        }
        Ok(())
    }

    fn run_plainly(&mut self, from: usize) -> Outcome<()> {
        let Some(first) = self.pattern.first() else { return Ok(()) };
        for (at, window) in self.subject[from..].windows(self.pattern.len()).enumerate() {
            self.step(usize::from(at % 16 == 0))?;
            if window[0] == *first {
                let same = window
                    .chunks(64)
                    .zip(self.pattern.chunks(64))
                    .take_while(|(a, b)| a == b)
                    .count();
                self.step(1 + same)?;
                if same == window.len().div_ceil(64) {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// Takes a function's name, a subject, a pattern, a start, the most matches, and the cost of each.
pub(super) fn rehearse(args: &Args) -> Result<Reply> {
    // Lua refuses anything else itself.
    let (Ok(subject), Ok(pattern)) = (args.bytes(2), args.bytes(3)) else { return Ok(Reply::Nil) };
    let from = match args.integer(4).unwrap_or(1) {
        start @ 1.. => start as usize - 1,
        0 => 0,
        back => subject.len().saturating_sub(back.unsigned_abs() as usize),
    };
    if from > subject.len() {
        return Ok(Reply::Nil);
    }
    let (name, allowance) = (args.bytes(1)?, args.meter().work_left());
    let most = args.integer(5).map_or(usize::MAX, |most| most.max(0) as usize);
    let mut search = Search { subject, pattern, captures: Vec::new(), steps_left: allowance };
    let mut matches = 0_usize;
    let is_plain =
        name == b"plain" || (name == b"find" && !pattern.iter().any(|it| SPECIALS.contains(it)));
    match is_plain {
        true => search.run_plainly(from).ok(),
        false => search.run(from, name != b"gmatch", most, |_| matches += 1).ok(),
    };
    args.meter().charge(allowance - search.steps_left + pattern.len());
    args.meter().charge(matches.saturating_mul(args.integer(6).unwrap_or(0) as usize));
    args.meter().check().map(Reply::from).map_err(Error::new)
}

#[cfg(test)]
mod tests {
    use mlua::{Function, Lua};

    use super::Search;

    /// Finding the same matches as Lua, and stopping where it does, shows that the moves are the same.
    #[test]
    fn random_patterns_match_as_in_lua() {
        const PARTS: &[&str] = &[
            "a", "b", ".", "%a", "%S", "%d", "[ab]", "[^a]", "[a-c1]", "[]a]", "[%]-]", "*", "+",
            "-", "?", "(", ")", "()", "(.)", "%1", "%b()", "%f[a]", "^", "$", "%", "[", "]", "1",
        ];
        let lua = Lua::new();
        let count: Function =
            lua.load("return function(s, p) return select(2, s:gsub(p, '')) end").eval().unwrap();
        let first_end: Function =
            lua.load("return function(s, p) return (select(2, s:find(p))) end").eval().unwrap();
        let (mut random, mut matched) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..50_000 {
            let pattern: String =
                (0..random.usize(1..7)).map(|_| PARTS[random.usize(..PARTS.len())]).collect();
            let subject: String = (0..random.usize(..9))
                .map(|_| char::from(*random.choice(b"aab1 ()]").unwrap()))
                .collect();
            let (subject, pattern) = (subject.as_str(), pattern.as_str());
            let mut search = Search {
                subject: subject.as_bytes(),
                pattern: pattern.as_bytes(),
                captures: Vec::new(),
                steps_left: 1 << 20,
            };
            let mut ends = Vec::new();
            let finished = search.run(0, true, usize::MAX, |end| ends.push(end)).is_ok();
            let expected = count.call::<usize>((subject, pattern)).ok();
            assert_eq!(finished.then_some(ends.len()), expected, "{subject:?} {pattern:?}");
            if let (Some(&end), Ok(Some(expected))) =
                (ends.first(), first_end.call::<Option<usize>>((subject, pattern)))
            {
                assert_eq!(end, expected, "{subject:?} {pattern:?}");
                matched += 1;
            }
        }
        assert!(matched > 2000, "{matched}");
    }
}
