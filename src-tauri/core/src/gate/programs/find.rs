//! `find`, whose arguments are an expression.

use super::options::stays_one_word;
use super::{Call, has};
use crate::gate::findings::{Checked, Red, shown};
use crate::gate::shell::Word;

const ALONE: &str = "( ) ! -o -or -a -and -not -print -print0 -prune -empty -ls -quit -depth \
    -executable -readable -xdev";
const WITH_TEXT: &str = "-name -iname -path -ipath -wholename -regex -iregex -type -maxdepth \
    -mindepth -size -mtime -mmin -perm -printf";
const DANGEROUS: &str = "-exec -execdir -ok -okdir -delete -fprint -fprint0 -fprintf -fls \
    -files0-from -follow -f -H -L";

pub(super) fn judge(call: &mut Call, words: &[Word]) -> Checked {
    let follows = words.first().is_some_and(|word| word.text == "-L");
    let words = &words[usize::from(follows)..];
    let is_folder = |word: &&Word| !word.text.starts_with('-') && !has("( !", &word.text);
    let (folders, expression) = words.split_at(words.iter().take_while(is_folder).count());
    if follows { call.read_through_links(folders) } else { call.read_all(folders) }?;

    let mut expression = expression.iter();
    while let Some(word) = expression.next() {
        let (text, name) = (word.exact()?, shown(&word.text));
        if has(DANGEROUS, text) {
            return Err(Red(format!("With {name}, find can do more than the gate can check.")));
        } else if has(WITH_TEXT, text) {
            expression.next().map_or(Ok(()), stays_one_word)?;
        } else if text == "-newer" {
            expression.next().map_or(Ok(()), |file| stays_one_word(file).and(call.read(file)))?;
        } else if !has(ALONE, text) {
            call.findings.does_not_know(format!("The gate does not know {name} of find."));
        }
    }
    Ok(())
}
