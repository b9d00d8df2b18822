//! `curl` and `wget`: the requests that they make, and the files that they send and save.

use super::options::{Options, stays_one_word};
use super::{Call, has};
use crate::gate::address;
use crate::gate::findings::{Checked, Red};
use crate::gate::shell::Word;

const CURL: &str = "-s -S -f -i -I -v -L -G -g -O -X= -H= -A= -m= -w= -o= -d= -F= -T= --silent \
    --show-error --fail --fail-with-body --include --head --verbose --location --get --globoff \
    --compressed --no-progress-meter --remote-name --request= --header= --user-agent= --max-time= \
    --connect-timeout= --retry= --write-out= --output= --url= --data= --data-raw= --data-binary= \
    --data-urlencode= --json= --form= --upload-file=";
const WGET: &str = "-q -S -O= -T= -t= --quiet --no-verbose --server-response --spider --timeout= \
    --tries= --max-redirect= --output-document= --header= --method= --post-data= --post-file<";
/// Others, such as `Host`, can send a request elsewhere or change its method.
const HEADERS: &str = "accept accept-encoding accept-language authorization cache-control \
    content-type if-none-match range user-agent x-github-api-version";

pub(super) fn curl(call: &mut Call, words: &[Word]) -> Checked {
    let options = parse(call, "curl", CURL, words)?;
    let sends = options.has("-d --data --data-raw --data-binary --data-urlencode --json");
    let usual = if options.has("-T --upload-file") {
        "PUT"
    } else if options.has("-F --form") || (sends && !options.has("-G --get")) {
        "POST"
    } else if options.has("-I --head") {
        "HEAD"
    } else {
        "GET"
    };
    let addresses: Vec<_> = options.operands.iter().chain(options.values("--url")).collect();
    let method = method(&options, "-X --request", usual);
    request(call, &options, &addresses, method, options.has("-L --location"))?;

    for file in sent_files(&options)? {
        call.read(&Word::plain(file))?;
    }
    // A format can name a file to read or to write.
    if options
        .values("-w --write-out")
        .any(|it| it.text.starts_with('@') || it.text.contains("%output"))
    {
        return Err(unclear_file());
    }
    if options.has("-O --remote-name") {
        save_by_name(call, &addresses)?;
    }
    save(call, options.values("-o --output"))
}

pub(super) fn wget(call: &mut Call, words: &[Word]) -> Checked {
    let options = parse(call, "wget", WGET, words)?;
    let usual = if options.has("--post-data --post-file") { "POST" } else { "GET" };
    let addresses: Vec<_> = options.operands.iter().collect();
    let follows = options.values("--max-redirect").last().is_none_or(|most| most.text != "0");
    request(call, &options, &addresses, method(&options, "--method", usual), follows)?;
    if !options.has("-O --output-document --spider") {
        save_by_name(call, &addresses)?;
    }
    save(call, options.values("-O --output-document"))
}

fn parse(call: &mut Call, program: &str, known: &str, words: &[Word]) -> Checked<Options> {
    let options = Options::strict(call, program, &[known], words);
    if !options.as_ref().is_ok_and(|options| !options.has_unknown) {
        call.findings.reaches_anywhere();
    }
    options
}

/// `None` where a body goes out under the name of a method that has none.
fn method<'a>(options: &'a Options, names: &'a str, usual: &'a str) -> Option<&'a str> {
    let method = options.values(names).last().map_or(usual, |word| &word.text);
    (has("GET HEAD", usual) || !has("GET HEAD", method)).then_some(method)
}

fn request(
    call: &mut Call,
    options: &Options,
    addresses: &[&Word],
    method: Option<&str>,
    follows_redirects: bool,
) -> Checked {
    let is_usual = |header: &Word| {
        header.text.split_once(':').is_some_and(|(name, _)| has(HEADERS, &name.to_lowercase()))
    };
    let breaks_line = |it: &Word| it.text.contains(['\r', '\n']);
    if follows_redirects
        || !options.values("-H --header").all(is_usual)
        || options.values("-H --header -A --user-agent -X --request --method").any(breaks_line)
    {
        call.findings.reaches_anywhere();
    }
    for word in addresses {
        // With no scheme, curl guesses one from the host's first label.
        let text = &word.text;
        let first_label = text.split('.').next().unwrap_or_default().to_lowercase();
        let has_scheme = text.contains(":/") || has("ftp dict ldap imap smtp pop3", &first_label);
        let address = if has_scheme { text.clone() } else { format!("http://{text}") };
        stays_one_word(word)?;
        // A file made earlier in the command could stand for the wildcard, and name any host.
        if word.is_glob
            && address.split(['*', '?', '[']).next().is_none_or(|it| it.matches('/').count() <= 2)
        {
            call.findings.reaches_anywhere();
        }
        address::reach(&address, method, call.hosts, call.findings)?;
    }
    Ok(())
}

fn sent_files(options: &Options) -> Checked<Vec<&str>> {
    let texts = |names| options.values(names).map(|word| word.text.as_str());
    let mut files: Vec<_> = texts("-T --upload-file").collect();
    files.extend(
        texts("-d --data --data-binary --json -H --header").filter_map(|it| it.strip_prefix('@')),
    );
    files.extend(
        texts("--data-urlencode")
            .filter(|it| !it.contains('='))
            .filter_map(|it| Some(it.split_once('@')?.1)),
    );
    for field in texts("-F --form") {
        // `;headers=@file` reads one more.
        if field.contains(';') {
            return Err(unclear_file());
        }
        files.extend(field.split_once('=').and_then(|(_, value)| value.strip_prefix(['@', '<'])));
    }
    // curl has its own lists, quotes and wildcards for these names.
    let is_odd =
        |file: &&str| file.contains(['{', '[', ',', '"', '*', '?']) || file.trim() != *file;
    if files.iter().any(is_odd) { Err(unclear_file()) } else { Ok(files) }
}

fn save<'a>(call: &mut Call, files: impl Iterator<Item = &'a Word>) -> Checked {
    for file in files.filter(|file| file.text != "-") {
        // curl puts a part of the address in place of `#1`.
        if file.exact()?.contains('#') {
            return Err(unclear_file());
        }
        call.write(file)?;
    }
    Ok(())
}

fn save_by_name(call: &mut Call, addresses: &[&Word]) -> Checked {
    for address in addresses {
        let rest = address.text.split_once("://").map_or(&*address.text, |it| it.1);
        let name = rest.rsplit_once('/').map_or("", |it| it.1);
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        if name.trim_matches('.').is_empty()
            || !name.chars().all(is_plain)
            || rest.contains(['?', '#', '{'])
        {
            return Err(unclear_file());
        }
        call.write(&Word::plain(name))?;
    }
    Ok(())
}

fn unclear_file() -> Red {
    Red::new("The gate cannot tell which file it sends or saves.")
}
