//! Programs that make, copy, move and remove files.

use std::path::{Path, PathBuf};

use super::options::Options;
use super::{Call, WRITES, has, operand};
use crate::gate::findings::{Checked, Red, shown};
use crate::gate::shell::Word;

pub(super) fn judge(call: &mut Call, name: &str, words: &[Word]) -> Option<Checked> {
    type Act = fn(&mut Call, &Options) -> Checked;
    let (known, act): (&str, Act) = match name {
        "touch" => ("-c", write),
        "tee" => ("-a --append", write),
        "mkdir" => ("-p -v --parents", make_folders),
        "rm" => ("-r -R -f -v -d --recursive --force", |call, it| remove(call, &it.operands)),
        "rmdir" => ("-v", |call, it| remove(call, &it.operands)),
        "mv" => ("-f -n -v", |call, it| transfer(call, &it.operands, true)),
        "cp" => {
            ("-r -R -a -p -f -n -v --recursive", |call, it| transfer(call, &it.operands, false))
        }
        "ln" => ("-s -f -n", link),
        "chmod" => ("", change_mode),
        _ => return None,
    };
    call.findings.writes(WRITES);
    Some(Options::strict(call, name, &[known], words).and_then(|options| {
        // To the programs of BSD, an option after an operand is one more file.
        let first = words.iter().position(|word| !word.text.starts_with('-'));
        let late = words[first.unwrap_or(words.len())..].iter().find(|it| it.text.starts_with('-'));
        late.map_or(Ok(()), |word| operand(&word.text).map(drop))?;
        act(call, &options)
    }))
}

fn write(call: &mut Call, options: &Options) -> Checked {
    options.operands.iter().try_for_each(|file| call.write(file))
}

fn make_folders(call: &mut Call, options: &Options) -> Checked {
    let mut paths = options.operands.iter().flat_map(Word::paths);
    paths.try_for_each(|path| call.tree.writable(&call.cwd, operand(path)?).map(drop))
}

pub(super) fn remove(call: &mut Call, files: &[Word]) -> Checked {
    let mut paths = files.iter().flat_map(Word::paths);
    paths.try_for_each(|path| call.tree.remove(&call.cwd, operand(path)?).map(drop))
}

/// Copies or moves.
pub(super) fn transfer(call: &mut Call, operands: &[Word], moves: bool) -> Checked {
    let Some((target, sources @ [_, ..])) = operands.split_last() else {
        return Err(Red::new("It does not name both a source and a target."));
    };
    let target = operand(target.exact()?)?;
    let mut arrivals = Vec::new();
    for source in sources {
        for path in source.paths() {
            let path = operand(path)?;
            let (real, contents) = contents(call, path, source.is_glob)?;
            // The target may be a folder by then, or not.
            let in_target = target.join(path.file_name().or(real.file_name()).unwrap_or_default());
            for top in [target, &in_target] {
                arrivals.extend(contents.iter().map(|inner| top.join(inner)));
            }
            arrivals.push(in_target);
        }
    }
    if !call.tree.is_sure_folder(&call.tree.writable(&call.cwd, target)?) {
        arrivals.push(target.into());
    }
    arrivals.iter().try_for_each(|path| call.tree.write(&call.cwd, path))?;
    if !moves {
        return Ok(());
    }
    // `mv` replaces a link where `cp` writes through it.
    if arrivals.iter().any(|path| call.cwd.join(path).is_symlink()) {
        return Err(Red::new("It replaces a link with a file."));
    }
    remove(call, sources)
}

/// The real source, and all that is below it.
fn contents(call: &Call, source: &Path, is_glob: bool) -> Checked<(PathBuf, Vec<PathBuf>)> {
    let real = call.tree.read(&call.cwd, source)?;
    let contents = call.tree.below(&real)?;
    // A relative link leads somewhere else from its new place.
    if call.tree.entry(&call.cwd, source)?.is_symlink()
        || contents.iter().any(|inner| real.join(inner).is_symlink())
    {
        return Err(Red(format!("It copies or moves a link with {}.", shown(source))));
    }
    let is_wild = |path: &&Path| is_glob && path.to_string_lossy().contains(['*', '?', '[']);
    let listed = real.ancestors().find(|path| !is_wild(path)).unwrap_or(&real);
    // Files that are not there yet would land unchecked.
    if !listed.is_file() && (call.is_piped || call.tree.has_written_near(listed)?) {
        return Err(Red(format!("It copies or moves {} while changing it.", shown(source))));
    }
    Ok((real, contents))
}

fn link(call: &mut Call, options: &Options) -> Checked {
    let ([target, name], true) = (&options.operands[..], options.has("-s")) else {
        return Err(Red::new("It makes a hard link, or several links at once."));
    };
    let name = operand(name.exact()?)?;
    if call.tree.writable(&call.cwd, name)?.is_dir() {
        return Err(Red::new("It makes a link without naming it."));
    }
    let entry = call.tree.entry(&call.cwd, name)?;
    let target = operand(target.exact()?)?;
    call.tree.writable(entry.parent().unwrap_or(&entry), target)?;
    // A folder made earlier in the command would take the link in, under the target's name.
    call.tree.writable(&entry, Path::new(target.file_name().unwrap_or_default()))?;
    call.tree.relink(entry);
    Ok(())
}

fn change_mode(call: &mut Call, options: &Options) -> Checked {
    match options.operands.split_first() {
        Some((mode, files)) if has("+x u+x a+x 755 644 0755 0644", &mode.text) => {
            // A folder that cannot be entered makes a later `cd` fail.
            let is_folder = |path| call.cwd.join(path).is_dir();
            if files.iter().flat_map(Word::paths).any(is_folder) {
                return Err(Red::new("It changes who may use a folder."));
            }
            files.iter().try_for_each(|file| call.write(file))
        }
        _ => Err(Red::new("It gives a file an unusual mode.")),
    }
}
