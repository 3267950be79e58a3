//! What the reports in HTML share.

pub(crate) const STYLE: &str = "body { font: 15px/1.5 sans-serif; max-width: 980px; margin: 2em auto; color: #222 }
table { border-collapse: collapse } th, td { border: 1px solid #ccc; padding: .4em .8em; text-align: center }
small { display: block; color: #555 }";

pub(crate) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
