//! Programs and arguments that the gate has no rule for, and which of them a model may judge.

use std::path::Path;

use super::{Call, has};
use crate::gate::address;
use crate::gate::findings::{Checked, Red, shown};
use crate::gate::shell::Word;

/// They run whatever they are given, or change the shell.
const RUNNERS: &str = "sh bash zsh dash ksh fish csh tcsh pwsh powershell cmd busybox eval exec \
    source . builtin command env xargs parallel nohup nice ionice setsid stdbuf time timeout watch \
    script expect flock strace ltrace gdb lldb noglob nocorrect repeat emulate autoload zmodload \
    python pypy node nodejs deno bun tsx ts-node ruby irb perl php lua rscript java tclsh osascript \
    awk gawk mawk nawk sed gsed ed ex vi vim nvim emacs nano less more man sqlite fd fdfind \
    alias unalias export unset declare typeset local readonly integer float let read mapfile \
    readarray getopts print trap shopt setopt unsetopt hash enable fc bind compgen complete pushd \
    popd chdir cd ulimit umask tmux screen open xdg-open start";
/// They act on the machine, its secrets or whole trees of files.
const SYSTEM: &str = "sudo su doas pkexec chroot unshare nsenter kill pkill killall shutdown reboot \
    halt poweroff systemctl service launchctl crontab at mount umount dd mkfs fdisk diskutil shred \
    truncate chown chgrp chmod chattr xattr setfacl mkfifo mknod install link unlink ln rm mv cp \
    tar unzip zip cpio patch printenv history ps security secret-tool keyctl pass gpg ssh-add \
    ssh-keygen passwd defaults pbpaste pbcopy xclip slack-radar claude codex gemini git direnv \
    xxd";
const NETWORK: &str = "curl wget ssh scp sftp rsync ftp telnet nc ncat netcat socat ping dig \
    nslookup host whois traceroute nmap openssl http https xh lynx mail sendmail gh glab hub aws \
    gcloud az kubectl helm terraform docker podman psql mysql redis-cli npx pnpx bunx uvx pipx pip \
    gem brew apt apt-get dnf yum pacman apk conda rustup twine";
/// As an argument, such as in `npm install`: it fetches or publishes.
const FETCHING: &str = "install i ci add get update upgrade fetch download sync publish unpublish \
    yank push deploy release upload login logout exec dlx x create";
const CONFIGURING: &str = "config token owner link uninstall";

pub(super) fn judge(call: &mut Call, name: &str, words: &[Word]) -> Checked {
    let (family, program) = (family(name), shown(name));
    let says = |list| words.iter().take(3).any(|word| has(list, &word.text));
    let arguments = check_arguments(call, words);
    if has(NETWORK, &family)
        || (says(FETCHING) && !is_dangerous(name))
        || name == "yarn" && words.is_empty()
    {
        call.findings.reaches_anywhere();
        return Err(Red(format!("{program} may fetch, run or publish things over the network.")));
    }
    if has(RUNNERS, &family) || name.contains(['/', '\\']) {
        return Err(Red(format!("{program} runs code that the gate cannot check.")));
    }
    if has(SYSTEM, &family) || says(CONFIGURING) || name.starts_with("git-") {
        return Err(Red(format!("{program} can read or change more than the worktree.")));
    }
    // It may be a wrapper around the program that it names.
    let is_program =
        |word: &Word| word.text != "." && word.text.split_whitespace().take(1).any(is_dangerous);
    if words.iter().any(is_program)
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || "._-+".contains(c))
    {
        call.findings.keep_from_model();
    }
    call.findings
        .does_not_know(format!("{program} is neither known to the gate nor a listed command."));
    arguments
}

/// Whatever could be a path must stay inside and unprotected, as the program may write to it.
pub(super) fn check_arguments(call: &mut Call, words: &[Word]) -> Checked {
    for text in words.iter().flat_map(Word::paths) {
        if let Some(at) = text.find("http://").or(text.find("https://")) {
            address::reach(&text[at..], None, call.hosts, call.findings)?;
            check_paths(call, &text[..at])?;
        } else {
            check_paths(call, text)?;
        }
    }
    Ok(())
}

/// Whether the words show nothing that rules out asking a model.
pub(in crate::gate) fn is_plain(call: &mut Call, words: &[Word]) -> bool {
    words.iter().all(|word| {
        let expands = word.is_glob || word.has_status || word.text.contains(['$', '`']);
        !expands && !word.text.contains("://") && check_paths(call, &word.text).is_ok()
    })
}

fn check_paths(call: &Call, text: &str) -> Checked {
    let pieces = text.split(|c: char| c.is_whitespace() || "=,:;@'\"()[]{}<>|&".contains(c));
    let values = text.split_once('=').map(|(_, value)| value);
    for piece in [text].into_iter().chain(values).chain(pieces) {
        // In `-xofile`, the path may start after any letter.
        let letters = match piece.strip_prefix('-') {
            Some(rest) if rest.starts_with('-') => continue,
            Some(rest) => 2..=1 + rest.bytes().take_while(u8::is_ascii_alphanumeric).count(),
            None => 0..=0,
        };
        for path in letters.map(|at| &piece[at..]).filter(|it| !it.is_empty() && *it != "/dev/null")
        {
            if path.starts_with('~') {
                return Err(Red::outside(Path::new(path)));
            }
            if path.starts_with('-') || path == "HEAD" {
                call.tree.read(&call.cwd, Path::new(path))?;
            } else {
                call.tree.writable(&call.cwd, Path::new(path))?;
            }
        }
    }
    Ok(())
}

fn is_dangerous(name: &str) -> bool {
    [RUNNERS, SYSTEM, NETWORK].iter().any(|list| has(list, &family(name)))
}

/// `python` for `/usr/bin/Python3.12`.
fn family(name: &str) -> String {
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name).to_lowercase();
    let stem = name.split('.').next().filter(|stem| !stem.is_empty()).unwrap_or(&name);
    stem.trim_end_matches(|c: char| c.is_ascii_digit()).into()
}
