//! Programs that read the files that they are given.

use super::Call;
use super::options::Options;
use crate::gate::findings::{Checked, Red};
use crate::gate::shell::Word;

/// What `grep`, `rg` and `git grep` have in common.
pub(super) const SEARCH: &str = "-i -v -w -n -l -c -o -q -F -H -h -a -P -e= -f< -A= -B= -C= -m= \
    --ignore-case --invert-match --word-regexp --line-number --files-with-matches --count --quiet \
    --files-without-match --only-matching --fixed-strings --text --null --max-count= --context= \
    --after-context= --before-context=";
const GREP: &str = "-# -E -G -I -L -r -R -s -x -b -z --recursive --dereference-recursive \
    --extended-regexp --perl-regexp --line-regexp --with-filename --no-filename --no-messages \
    --line-buffered --color? --colour? --regexp= --file< --include= --exclude= --exclude-dir= \
    --binary-files= -S! -d! --directories!";
const RG: &str = "-S -s -U -u -x -N -I -L -p -0 -t= -T= -g= -r= -M= -d= -j= --type= --type-not= \
    --glob= --iglob= --replace= --regexp= --file< --max-depth= --max-columns= --sort= --color= \
    --files --hidden --follow --no-ignore --no-ignore-vcs --smart-case --case-sensitive \
    --multiline --multiline-dotall --pcre2 --heading --no-heading --no-line-number --column \
    --with-filename --no-filename --no-messages --count-matches --json --vimgrep --stats --trim \
    --type-list --line-regexp --pre! --pre-glob! --hostname-bin! -z! --search-zip!";

/// Each program's options, and those of them with which it follows links below a folder.
fn known(name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "cat" => ("-n -b -s -A -E -T -e -t -v --number", ""),
        "head" => ("-# -n= -c= -q -v --lines= --bytes=", ""),
        "tail" => ("-# -n= -c= -q -v -r --lines= --bytes= -f! -F! --follow!", ""),
        "wc" => ("-l -w -c -m -L --lines --words --bytes --chars --files0-from!", ""),
        "ls" => (
            "-l -a -A -h -R -1 -t -r -S -d -F -p -i -s -n -G -L --all --almost-all --recursive \
             --human-readable --color? --group-directories-first --dereference",
            "-L --dereference",
        ),
        "tree" => {
            ("-a -d -f -F -i -h -l -L= -I= -P= --dirsfirst --gitignore --noreport -o! -R!", "-l")
        }
        "du" => ("-s -h -a -c -k -m -L -d= --max-depth= --files0-from!", "-L"),
        "stat" => ("-L -f -c= --format=", ""),
        "file" => ("-b -i -L --mime --mime-type -f! --files-from! -C! --compile! -m! -z!", ""),
        "sort" => (
            "-n -r -u -f -h -V -s -b -g -k= -t= -o> --reverse --unique --numeric-sort --output> \
             --compress-program! --files0-from!",
            "",
        ),
        "uniq" => ("-c -d -u -i --count", ""),
        "cut" => ("-d= -f= -c= -b= -s", ""),
        "paste" => ("-s -d=", ""),
        "comm" => ("-1 -2 -3", ""),
        "column" => ("-t -s=", ""),
        "nl" => ("-b= -w=", ""),
        "cmp" => ("-s -l", ""),
        "od" => ("-c -b -x -A= -t= -N=", ""),
        "hexdump" => ("-C -c -n=", ""),
        "diff" => ("-u -r -q -w -b -B -i -N -y -U= --brief --recursive --unified? --color?", ""),
        "realpath" | "readlink" => ("-f -e", ""),
        "md5sum" | "sha1sum" | "sha256sum" | "shasum" => ("-a= -b -c! --check!", ""),
        "tac" | "rev" => ("", ""),
        "grep" | "egrep" | "fgrep" => (GREP, "-R --dereference-recursive"),
        "rg" => (RG, "-L --follow"),
        _ => return None,
    })
}

pub(super) fn judge(call: &mut Call, name: &str, words: &[Word]) -> Option<Checked> {
    known(name).map(|(known, following)| read(call, name, known, following, words))
}

fn read(call: &mut Call, name: &str, known: &str, following: &str, words: &[Word]) -> Checked {
    let searches = name.ends_with("grep") || name == "rg";
    let lists = [known, "--version", if searches { SEARCH } else { "" }];
    if name == "tree" && words.iter().any(|word| hides_an_option(&word.text)) {
        return Err(Red::new("tree takes the letters after -I, -L or -P for more options."));
    }
    let mut options = Options::parse(call, name, &lists, words)?;
    if !searches {
        call.read_all(&options.late_values)?;
    } else if !options.has("-e --regexp -f --file --files") {
        options.take_text()?;
    }
    let files = &options.operands;
    if name == "uniq" && (files.len() > 1 || files.iter().any(|it| it.is_glob)) {
        return Err(Red(format!("Given a second file, {name} overwrites it.")));
    }
    // Even without `-r`, diff opens the files of a folder.
    if options.has(following) || name == "diff" {
        return call.read_through_links(files);
    }
    call.read_all(files)
}

fn hides_an_option(word: &str) -> bool {
    let letters = word.strip_prefix('-').filter(|rest| !rest.starts_with('-')).unwrap_or_default();
    let after = letters.split_once(['I', 'L', 'P']).map_or("", |(_, after)| after);
    !after.bytes().all(|it| it.is_ascii_digit())
}
