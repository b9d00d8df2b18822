//! Where a path really leads: on the disk as it is, and after what a command has done so far.

use std::cell::Cell;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use super::findings::{Checked, Red, shown};
use super::protected::{folded, is_protected};

const MAX_LINKS: u32 = 40;
/// The least among the systems: that of macOS.
const MAX_PATH_BYTES: usize = 1024;
/// Looks at the disk, and comparisons with earlier changes, for one attempt.
const MAX_STEPS: usize = 100_000;

pub(super) struct Worktree {
    root: PathBuf,
    /// The root as the agent knows it, which may be through a link.
    given: PathBuf,
    /// The top of the repository. A hook's root may lie below it, even in its `.git`.
    top: PathBuf,
    /// Where the protected names at the root lead that are links.
    protected_targets: Vec<PathBuf>,
    steps: Cell<usize>,
    written: Vec<PathBuf>,
    /// A link at or below one of these may be gone by now.
    removed: Vec<PathBuf>,
    /// A link may have appeared at or below one of these.
    relinked: Vec<PathBuf>,
}

impl Worktree {
    pub fn open(given: &Path) -> Checked<Self> {
        let root = dunce::canonicalize(given).ok().filter(|root| root.is_dir());
        let root = root.ok_or_else(|| Red::new("The worktree cannot be found."))?;
        let top = root.ancestors().find(|folder| folder.join(".git").exists());
        let mut tree = Self {
            top: top.map(Path::to_owned).unwrap_or_default(),
            root,
            given: given.into(),
            protected_targets: Vec::new(),
            steps: Cell::new(0),
            written: Vec::new(),
            removed: Vec::new(),
            relinked: Vec::new(),
        };
        let names = tree.names_in(&tree.root)?;
        let protected = names.iter().map(Path::new).filter(|name| is_protected(name));
        let links = protected.filter(|name| tree.root.join(name).is_symlink());
        tree.protected_targets = links.filter_map(|it| tree.read(&tree.root, it).ok()).collect();
        Ok(tree)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The real path, which must be inside.
    pub fn read(&self, cwd: &Path, path: &Path) -> Checked<PathBuf> {
        if path.as_os_str().len() > MAX_PATH_BYTES {
            return Err(Red::new("It names a path that is too long to check."));
        }
        let real = self.follow(cwd.into(), path, &mut 0)?;
        if real.starts_with(&self.root) { Ok(real) } else { Err(Red::outside(path)) }
    }

    /// For a reader that follows every link below the path.
    pub fn read_through_links(&self, cwd: &Path, path: &Path) -> Checked {
        let mut folders = vec![self.read(cwd, path)?];
        let mut next = 0;
        while let Some(folder) = folders.get(next).cloned() {
            next += 1;
            for link in self.below(&folder)?.iter().filter(|it| folder.join(it).is_symlink()) {
                let target = self.read(&folder, link)?;
                if target.is_dir() && !self.is_under(&target, &folders)? {
                    folders.push(target);
                }
            }
        }
        Ok(())
    }

    /// The real path, which must be inside and not protected.
    pub fn writable(&self, cwd: &Path, path: &Path) -> Checked<PathBuf> {
        let real = self.read(cwd, path)?;
        self.check_unprotected(&cwd.join(path), &real)?;
        if has_other_names(&real) {
            return Err(Red(format!("{} is a hard link to a file elsewhere.", shown(path))));
        }
        if real.strip_prefix(&self.root).is_ok_and(|it| it.iter().any(starts_with_dash)) {
            return Err(Red(format!("The name {} could be taken for an option.", shown(path))));
        }
        Ok(real)
    }

    pub fn write(&mut self, cwd: &Path, path: &Path) -> Checked {
        let real = self.writable(cwd, path)?;
        self.written.push(real);
        Ok(())
    }

    /// Takes away the entry itself, so a link may lead anywhere.
    pub fn remove(&mut self, cwd: &Path, path: &Path) -> Checked<PathBuf> {
        let entry = self.entry(cwd, path)?;
        self.check_unprotected(&cwd.join(path), &entry)?;
        if entry == self.root || (!entry.is_symlink() && entry.join(".git").exists()) {
            return Err(Red::new("It removes or moves a whole repository."));
        }
        self.removed.push(entry.clone());
        Ok(entry)
    }

    /// Notes that a link may appear here, so that no later path is trusted to pass it.
    pub fn relink(&mut self, entry: PathBuf) {
        self.relinked.push(entry);
    }

    /// The path with its folders followed, but not its last name.
    pub fn entry(&self, cwd: &Path, path: &Path) -> Checked<PathBuf> {
        // Not so in `link/` and `link/.`, where the system follows the link.
        let ends_in = |name: &&OsStr| {
            path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes())
                && !path.to_string_lossy().ends_with("/.")
        };
        match (path.parent(), path.file_name().filter(ends_in)) {
            (Some(folder), Some(name)) => {
                let folder = self.read(cwd, folder).map_err(|_| Red::outside(path))?;
                Ok(folder.join(name))
            }
            _ => self.read(cwd, path),
        }
    }

    /// Where `cd` leads. No link is allowed on the way, since a shell's `..` goes back over it.
    pub fn enter(&self, cwd: &Path, path: &Path) -> Checked<PathBuf> {
        let real = self.read(cwd, path)?;
        let named = match path.strip_prefix(&self.given) {
            Ok(rest) if path.is_absolute() => self.root.join(rest),
            _ => cwd.join(path),
        };
        let leaves = |it: &Path| it.ends_with("..") && !tidied(it).starts_with(&self.root);
        if tidied(&named) != real || named.ancestors().any(leaves) {
            return Err(Red(format!("It changes to the folder {} by a detour.", shown(path))));
        }
        Ok(real)
    }

    pub fn is_sure_folder(&self, real: &Path) -> bool {
        real.join(".").is_dir() && matches!(self.is_under(real, &self.removed), Ok(false))
    }

    /// Whether the command has already written at, above or below this path.
    pub fn has_written_near(&self, real: &Path) -> Checked<bool> {
        Ok(self.is_under(real, &self.written)? || self.is_over(real, &self.written)?)
    }

    pub fn link_changes(&self) -> usize {
        self.removed.len() + self.relinked.len()
    }

    /// Empty for what is no folder.
    pub fn names_in(&self, folder: &Path) -> Checked<Vec<OsString>> {
        if self.is_over(folder, &self.relinked)? {
            return Err(relinked_earlier());
        }
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| self.spend(1).map(|()| entry.file_name())).collect()
    }

    /// All that is in a folder at any depth, relative to it, without following a link.
    pub fn below(&self, folder: &Path) -> Checked<Vec<PathBuf>> {
        if self.is_over(folder, &self.relinked)? {
            return Err(relinked_earlier());
        }
        let entries = walkdir::WalkDir::new(folder).min_depth(1).into_iter().flatten();
        let relative = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
        entries.map(|entry| self.spend(1).map(|()| relative(entry.path()))).collect()
    }

    /// As the system does it, name by name, but on through what does not exist yet.
    fn follow(&self, mut real: PathBuf, path: &Path, links: &mut u32) -> Checked<PathBuf> {
        if self.is_under(&real, &self.relinked)? && real != self.root {
            return Err(relinked_earlier());
        }
        for component in path.components() {
            self.spend(1)?;
            match component {
                Component::CurDir => {}
                Component::Prefix(_) | Component::RootDir => real.push(component),
                // `mkdir -p` would make the folder that it passes through.
                Component::ParentDir if !real.starts_with(&self.root) && !real.is_dir() => {
                    return Err(Red::outside(path));
                }
                Component::ParentDir => drop(real.pop()),
                Component::Normal(name) => {
                    real.push(name);
                    if self.is_under(&real, &self.relinked)? && real != self.root {
                        return Err(relinked_earlier());
                    }
                    if let Some(target) = self.link_at(&real, path)? {
                        *links += 1;
                        if *links > MAX_LINKS {
                            return Err(Red(format!(
                                "{} leads through too many links.",
                                shown(path)
                            )));
                        }
                        real.pop();
                        real = self.follow(real, &target, links)?;
                    }
                }
            }
        }
        Ok(real)
    }

    fn link_at(&self, real: &Path, named: &Path) -> Checked<Option<PathBuf>> {
        // Their links lead elsewhere for each process.
        if real.starts_with("/proc") || real.starts_with("/dev/fd") {
            return Err(Red::outside(named));
        }
        let unreadable = || Red(format!("The gate cannot tell where {} leads.", shown(named)));
        match fs::symlink_metadata(real) {
            // Links can lead deeper than a path may be long, and there the gate sees nothing.
            Err(_) if real.as_os_str().len() >= MAX_PATH_BYTES => Err(unreadable()),
            Ok(found) if !found.is_symlink() => Ok(None),
            Ok(_) if self.is_under(real, &self.removed)? => Err(relinked_earlier()),
            Ok(_) => fs::read_link(real).map(Some).map_err(|_| unreadable()),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Err(unreadable()),
            Err(_) => Ok(None),
        }
    }

    fn check_unprotected(&self, named: &Path, real: &Path) -> Checked {
        let named = named.strip_prefix(&self.root).or(named.strip_prefix(&self.given)).ok();
        let real_name = real.strip_prefix(&self.top).unwrap_or(real);
        if is_protected(real_name)
            || named.is_some_and(is_protected)
            || self.is_under(real, &self.protected_targets)?
        {
            let name = shown(named.unwrap_or(real_name));
            return Err(Red(format!(
                "It changes {name}, which configures a tool or runs by itself."
            )));
        }
        Ok(())
    }

    fn is_under(&self, path: &Path, folders: &[PathBuf]) -> Checked<bool> {
        self.spend(folders.len())?;
        Ok(folders.iter().any(|folder| holds(folder, path)))
    }

    fn is_over(&self, folder: &Path, paths: &[PathBuf]) -> Checked<bool> {
        self.spend(paths.len())?;
        Ok(paths.iter().any(|path| holds(folder, path)))
    }

    pub fn spend(&self, steps: usize) -> Checked {
        self.steps.set(self.steps.get() + steps);
        if self.steps.get() > MAX_STEPS {
            return Err(Red::new("It touches more files than the gate checks."));
        }
        Ok(())
    }
}

/// Without `.` and `..`, by the text alone.
pub(super) fn tidied(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidy, component| {
        match component {
            Component::ParentDir => drop(tidy.pop()),
            Component::CurDir => {}
            other => tidy.push(other),
        }
        tidy
    })
}

fn holds(folder: &Path, path: &Path) -> bool {
    let mut names = path.iter();
    folder
        .iter()
        .all(|it| names.next().is_some_and(|name| name == it || folded(name) == folded(it)))
}

fn starts_with_dash(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b"-")
}

fn relinked_earlier() -> Red {
    Red::new("It uses a path where an earlier part of the command may change a link.")
}

#[cfg(unix)]
fn has_other_names(real: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(real).is_ok_and(|found| found.is_file() && found.nlink() > 1)
}

#[cfg(not(unix))]
fn has_other_names(_: &Path) -> bool {
    false
}
