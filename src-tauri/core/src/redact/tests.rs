use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::shapes::SHAPES;
use super::*;

/// Fills in an example's `{N}` and `{^N}`.
fn filled(example: &str) -> String {
    let holes = regex::Regex::new(r"\{(\^?)(\d+)\}").unwrap();
    let fill = |hole: &regex::Captures| {
        let alphabet = if hole[1].is_empty() { "Zq7Xw3Kp9" } else { "ZQ7XW3KP2" };
        alphabet.chars().cycle().take(hole[2].parse().unwrap()).collect::<String>()
    };
    holes.replace_all(example, fill).into_owned()
}

#[track_caller]
fn check(text: &str, expected: &str) {
    let clean = redact(&filled(text));
    assert_eq!(&*clean, expected.replace('█', MARK));
    assert_eq!(redact(&clean), clean);
}

#[test]
fn every_shape_catches_its_example_whatever_markup_surrounds_it() {
    for shape in &SHAPES {
        let example = filled(shape.example);
        assert!(!shapes::find(&example).is_empty(), "{example}");
        let clean = redact(&example);
        assert!(!clean.to_lowercase().contains("zq7"), "{clean:?}");
        for (open, close) in
            [("_", "_"), ("*", "*"), ("`", "`"), ("```", "```"), ("(", ")"), ("é ", ". Next")]
        {
            check(&format!("{open}{example}{close}"), &format!("{open}{}{close}", &*clean));
        }
    }
}

#[test]
fn every_kind_of_a_token_is_caught() {
    let kinds = "xoxa-2- xoxb-1- xoxc- xoxd- xoxe-1- xoxp- xoxr- xoxs- xapp-1- gho_ ghu_ ghs_ \
        ghr_ github_pat_ gldt- rk_live_ sk_test_ whsec_ GOCSPX- ya29. sk- sk-proj-";
    for kind in kinds.split(' ') {
        check(&format!("use {kind}{{40}}, please"), "use █, please");
    }
}

#[test]
fn assignments_lose_their_value_and_nothing_else() {
    for (text, expected) in [
        ("password=hunter2", "password=█"),
        ("export DB_PASSWORD='two words' # prod", "export DB_PASSWORD='█' # prod"),
        ("PGPASSWORD=swordfish psql", "PGPASSWORD=█ psql"),
        ("DB_PASS=a&amp;b|c&lt;d next", "DB_PASS=█ next"),
        (r#"{"password": "a\"b c", "user": "ada"}"#, r#"{"password": "█", "user": "ada"}"#),
        (r#"{\"apiKey\":\"{12}\"}"#, r#"{\"apiKey\":\"█\"}"#),
        ("db:\n  password: swordfish\n  port: 5432", "db:\n  password: █\n  port: 5432"),
        ("client_secret: {24}", "client_secret: █"),
        ("aws_secret_access_key = {20}/{19}", "aws_secret_access_key = █"),
        ("*Password:* hunter2 (staging)", "*Password:* █ (staging)"),
        ("password: `hunter2`", "password: `█`"),
        ("password: “correct horse”", "password: “█”"),
        ("password: *hunter2*", "password: *█*"),
        ("_password=hunter2_", "_password=█_"),
        ("password=пароль", "password=█"),
        ("password: <mailto:p@ss.word|p@ss.word> ok", "password: █ ok"),
        ("Server=db;Pwd=hunter2;Port=1", "Server=db;Pwd=█;Port=1"),
        ("login --password hunter2 --verbose", "login --password █ --verbose"),
        ("the password is hunter2.", "the password is █."),
        ("X-Api-Key: {20}", "X-Api-Key: █"),
        ("https://x.test/?token={12}&page=2", "https://x.test/?token=█&page=2"),
        (
            "<https://x.test/?a=1&amp;access_token={12}&amp;b=2|the report>",
            "<https://x.test/?a=1&amp;access_token=█&amp;b=2|the report>",
        ),
        (
            "<https://x.test/?token={12}|x.test/?token={12}>",
            "<https://x.test/?token=█|x.test/?token=█>",
        ),
        ("<redis://:{12}@cache:6379>", "<redis://:█@cache:6379>"),
    ] {
        check(text, expected);
    }
}

#[test]
fn a_value_that_stands_apart_from_its_name_goes_too() {
    for text in [
        "password: ```█```",
        "API key: ```█```",
        "here is the API key:\n```\n█\n```\nthanks",
        "*Password:* ```text\n█```",
        "the password is ```█```",
        "the password is:\n█",
        "*Password:*\n█",
        "*Password*:\r\n\r\n`█`",
        "&gt; Password:\n&gt; █ (staging)",
        "api_key:\n  █\nregion: eu",
        "client_secret: |\n  █",
        "use this token:\n█",
        "- name: DB_PASSWORD\n  value: █\n- name: DB_PORT\n  value: 5432",
        "- name: \"STRIPE_API_KEY\"\n  value: \"█\"",
        r#"{"name": "DB_PASSWORD", "value": "█"}"#,
        r#"&lt;add key="ApiKey" value="█" /&gt;"#,
        "ParameterKey=DbPassword,ParameterValue=█",
        "&lt;user&gt;ada&lt;/user&gt;&lt;password&gt;█&lt;/password&gt;",
        "<wsse:Password Type=\"text\">█</wsse:Password>",
        "&lt;apiKey&gt;\n  &lt;![CDATA[█]]&gt;\n&lt;/apiKey&gt;",
        "mysql -p█",
        "mysqldump -h db -u root -p'█' shop",
        "sshpass -p █ ssh ada@db",
        "docker login -u ada -p █ registry.test",
        "the password for staging is █",
        "The password to the admin panel was █.",
        "Password for db.staging: █",
        "password for staging:\n█",
    ] {
        check(&text.replace('█', "Hunter2Secret9"), text);
    }
    for text in ["*Password:*\n█", "DB_PASSWORD:\n  █", "password: ```█```", "mysql -uroot -p█"]
    {
        check(&text.replace('█', "swordfish"), text);
    }
    check(
        "&lt;password&gt;two wörds &amp; more&lt;/password&gt;",
        "&lt;password&gt;█&lt;/password&gt;",
    );
    check("the API key for billing is {32}", "the API key for billing is █");
    check("the token for it, password: hunter2", "the token for it, password: █");
}

#[test]
fn a_private_key_goes_even_when_cut_off_or_quoted() {
    let begin = concat!("-----BEGIN PRIVATE", " KEY-----");
    check(&format!("key:\n{begin}\n{{64}}\n{{9}}"), "key:\n█");
    check(&format!("```{begin}\n{{64}}\n{{30}}``` is it valid?"), "```█``` is it valid?");
    check(&format!("&gt; {begin}\n&gt; {{64}}\nwhy does it fail"), "&gt; █\nwhy does it fail");
    check(&format!(r#"["{begin}\n{{64}}\n{{4}}\n-----END PRIVATE KEY-----"]"#), r#"["█"]"#);
}

#[test]
fn ordinary_text_is_left_alone() {
    for text in [
        "task-scheduler-retry-backoff-config",
        "sk-learn-compatible-estimator-v2 and disk_test_configuration1",
        "the password is wrong",
        "Forgot password: nothing happens when I click it",
        "token: required",
        "password: required",
        "Unexpected token: identifier",
        "the token is expired, the secret is out",
        "max_tokens=4096 token=1 next_token: null",
        "password=$DB_PASSWORD token=${TOKEN} secret={{ vault }} password=&lt;yours&gt;",
        "password=******** api_key=YOUR_API_KEY xoxb-your-token-here",
        "token = get_token() password = os.environ['PW'] secret: process.env.SECRET",
        "PWD=/home/ada/src private_key: ~/.ssh/id_ed25519",
        "if token == expected_value; Token::Identifier",
        "first pass: 120ms",
        "Bearer authentication, Basic JavaScript, Authorization: required",
        "/api/v2/users on localhost:3000, ~/.config, version 1.2.3.4",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "550e8400-e29b-41d4-a716-446655440000",
        "<https://x.test:8443/@ada|ada> <mailto:ada@x.test|ada@x.test> git@x.test:a/b.git",
        "postgres://app:${PASSWORD}@db/app <https://x.test/browse?key=PROJ-1234>",
        "-----BEGIN PUBLIC KEY-----",
        "I get this when I reset my password:\n```Error 500: access denied```",
        "It asks for a password:\nThanks!",
        "```Enter password:``` Nothing",
        "```\nPassword:\n```\nThoughts",
        "Password:\nSorry, try again.",
        "*Password:*\n*Username:*\nada",
        "password:\n  type: string\ntoken:\nDB_PORT=5432",
        "DB_PASSWORD=\nlocalhost1",
        "with this token:\nHTTP/1.1 401 Unauthorized",
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db1-credentials",
        "- name: DB_PASSWORD\n  value: ${DB_PASSWORD}\n- name: MAX_TOKENS\n  value: 4096",
        "&lt;password&gt;${env.PW}&lt;/password&gt; &lt;token&gt;word&lt;/token&gt;",
        "usage: login &lt;password&gt; then &lt;b&gt;go&lt;/b&gt;",
        "mysql -u root -p shop, mysql -P3306 --protocol=tcp",
        "docker run --name mysql -p3306:3306 mysql:8",
        "the password for staging is wrong, and the password for prod is in 1Password",
        "Wrong password for user: ada1815",
        "the token for build 4711 is expired",
    ] {
        check(text, text);
    }
}

#[test]
fn a_megabyte_of_near_misses_is_read_to_its_end() {
    for piece in [
        "token=",
        "token=$(",
        "password: \"",
        "eyJ",
        "://a:",
        "sk-a",
        "curl ",
        "A",
        "token for ",
        "token:\n",
        "<token>",
        "mysql ",
    ] {
        let text = filled(&format!("{}\nghp_{{36}}", piece.repeat(1_000_000 / piece.len())));
        assert!(redact(&text).ends_with(MARK), "{piece}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, ..Default::default() })]

    #[test]
    fn a_token_goes_whatever_stands_around_it(
        before in r"(\PC{0,8}|[ \n`*_<>|=:]|&gt;|password|https://){0,8}",
        kind in "xox[bcdp]-|ghp_|glpat-|npm_|AIza| sk-| sk_live_| Bearer ",
        secret in "Zq7[A-Za-z0-9]{37}",
        after in r"(\PC{0,8}|[ \n`*_<>|=:]){0,8}",
    ) {
        let clean = redact(&format!("{before}{kind}{secret}{after}"));
        prop_assert!(!clean.contains(&secret[..12]) && !clean.contains(&secret[28..]), "{clean:?}");
    }

    #[test]
    fn plain_words_are_never_touched(
        text in r"((password|token|secret|key|bearer|basic|task-list|the|is|was|my|expired|wrong|é字)[,.?]? ){0,16}"
    ) {
        prop_assert_eq!(&*redact(&text), &text);
    }

    #[test]
    fn a_second_redaction_changes_nothing(
        text in r#"(password|token|value|```| for a is |</?password>|mysql -p|[=:]| |\n|["'`_*<>|@é“\\]|&amp;|://|sk-|xoxb-|Bearer |Zq7Xw3Kp9Zq7|\[redacted\]){0,24}"#
    ) {
        let clean = redact(&text);
        prop_assert_eq!(redact(&clean), clean);
    }
}
