//! Looks for runs of tokens in text whose language is not yet known.

/// Whether the text has one of the signs, outside comments and strings. A sign is tokens with
/// spaces between. `*` is any word, `gl_*` is any that begins so, and `^` is the start of a line.
pub fn has_sign(text: &[u8], signs: &[&str]) -> bool {
    let mut tokens = Tokens { rest: text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text) };
    let mut starts_line = true;
    loop {
        starts_line = tokens.skip_gap(starts_line);
        let Some(token) = tokens.take() else { return false };
        let is_here = |sign: &&str| {
            let sign = sign.strip_prefix("^ ").filter(|_| starts_line).unwrap_or(sign);
            // Nearly all differ here, which spares splitting them.
            sign.as_bytes()[0] == token[0] && begins_with(token, tokens.clone(), sign)
        };
        if signs.iter().any(is_here) {
            return true;
        }
        starts_line = false;
    }
}

fn begins_with(first: &[u8], mut rest: Tokens, sign: &str) -> bool {
    let mut token = Some(first);
    sign.split(' ').all(|wanted| {
        let found = token.take().or_else(|| {
            rest.skip_gap(false);
            rest.take()
        });
        found.is_some_and(|found| match wanted.strip_suffix('*') {
            Some(prefix) => is_in_word(&found[0]) && found.starts_with(prefix.as_bytes()),
            None => found == wanted.as_bytes(),
        })
    })
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii()
}

#[derive(Clone)]
struct Tokens<'a> {
    rest: &'a [u8],
}

impl<'a> Tokens<'a> {
    /// Passes blanks and comments. Tells whether what follows is the first token of its line.
    fn skip_gap(&mut self, mut starts_line: bool) -> bool {
        loop {
            let length = match self.rest {
                [b'/', b'/', ..] => self.line().len(),
                // LLVM's comment.
                [b';', ..] if starts_line => self.line().len(),
                [b'/', b'*', inside @ ..] => {
                    let end = inside.windows(2).position(|pair| pair == b"*/");
                    end.map_or(self.rest.len(), |end| "/**/".len() + end)
                }
                [blank @ ..=b' ', ..] => {
                    starts_line |= *blank == b'\n';
                    1
                }
                _ => return starts_line,
            };
            self.rest = &self.rest[length..];
        }
    }

    /// A word, a string or one other character.
    fn take(&mut self) -> Option<&'a [u8]> {
        let length = match self.rest.split_first()? {
            (b'"', inside) => {
                let end = inside.iter().position(|byte| b"\"\n".contains(byte));
                end.map_or(self.rest.len(), |end| 1 + end + usize::from(inside[end] == b'"'))
            }
            _ => self.rest.iter().take_while(|byte| is_in_word(byte)).count().max(1),
        };
        self.rest.split_off(..length)
    }

    fn line(&self) -> &'a [u8] {
        self.rest.split(|&byte| byte == b'\n').next().unwrap_or_default()
    }
}
