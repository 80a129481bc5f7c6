use std::fs;

use croupier::games::BUILT_IN;
use croupier::kit::Config;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;

const EXAMPLE: &str = include_str!("../../../deploy/croupier.toml");

/// The settings in force, or the whole error.
fn read(file: &str, environment: &[(&str, &str)]) -> Result<Value, String> {
    let environment = environment.iter().map(|&(name, value)| (name.to_owned(), value.to_owned()));
    Ok(Config::parse(file, environment, BUILT_IN).map_err(|error| format!("{error:#}"))?.shown)
}

fn entries(settings: &Value) -> Vec<(&str, &str, &Value)> {
    let sections = settings.as_object().unwrap().iter();
    sections
        .flat_map(|(section, keys)| {
            keys.as_object().unwrap().iter().map(move |(key, value)| (&**section, &**key, value))
        })
        .collect()
}

#[test]
fn the_example_names_every_key_and_shows_the_true_defaults() {
    let switched_on = |line: &'static str| {
        line.strip_prefix('#').filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(line)
    };
    let every_key = EXAMPLE.lines().map(switched_on).collect::<Vec<_>>().join("\n");
    let named: Value = toml::from_str(&every_key).unwrap();
    let (as_shipped, shown) = (read(EXAMPLE, &[]).unwrap(), read(&every_key, &[]).unwrap());
    for (section, key, in_force) in entries(&as_shipped) {
        assert!(!named[section][key].is_null(), "deploy/croupier.toml lacks {section}.{key}");
        assert!(
            in_force.is_null() || *in_force == shown[section][key],
            "{section}.{key} is {in_force} by default"
        );
    }
}

#[test]
fn each_published_key_has_its_default_and_is_read_from_the_file_and_the_environment() {
    let id = "0b8f6c1e-52d4-4c7a-9e31-7a5d2f90c4b6";
    let cases = [
        ("operator.id", json!(null), json!(id)),
        ("operator.key", json!(null), json!("(withheld)")),
        ("demo.enabled", json!(true), json!(false)),
        ("accounts.registration", json!(true), json!(false)),
        ("color.currency", json!("DEMO"), json!("INR")),
        ("color.utc_offset", json!("+00:00"), json!("+05:30")),
        ("color.period_seconds", json!(180), json!(300)),
        ("color.betting_seconds", json!(150), json!(10)),
        ("monopoly.turn_seconds", json!(60), json!(1)),
        ("monopoly.grace_seconds", json!(60), json!(2)),
        ("monopoly.max_turns", json!(1000), json!(3)),
        ("monopoly.rake_percent", json!("0"), json!("2.5")),
        ("mines.abandon_hours", json!(24), json!(1)),
        ("socketio.ping_interval_ms", json!(25_000), json!(300)),
        ("socketio.ping_timeout_ms", json!(20_000), json!(200)),
        ("socketio.connect_timeout_ms", json!(45_000), json!(1000)),
        ("socketio.max_payload", json!(65_536), json!(1_000_000)),
        ("limits.rate_limiting", json!(true), json!(false)),
        ("proxy.trusted", json!(["127.0.0.0/8", "::1/128"]), json!(["10.0.0.0/8", "::1/128"])),
        ("proxy.country_header", json!(null), json!("cf-ipcountry")),
        ("web.public_url", json!(null), json!("https://games.example")),
        ("web.allowed_origins", json!([]), json!(["https://casino.example"])),
        ("reports.utc_offset", json!("+00:00"), json!("-03:30")),
        ("wallet.callback_url", json!(null), json!("https://casino.example/wallet")),
        ("wallet.callback_secret", json!(null), json!("(withheld)")),
    ];
    let file: String = cases.iter().map(|(name, _, value)| format!("{name} = {value}\n")).collect();
    let variables = cases.each_ref().map(|(name, _, value)| {
        let text = value.as_str().map_or(value.to_string(), str::to_owned);
        (format!("CROUPIER_{}", name.to_uppercase().replace('.', "__")), text)
    });
    let variables = variables.each_ref().map(|(name, text)| (&**name, &**text));
    let readings = [read("", &[]), read(&file, &[]), read("", &variables)].map(Result::unwrap);
    for (name, default, value) in &cases {
        let (section, key) = name.split_once('.').unwrap();
        assert_eq!(
            readings.each_ref().map(|settings| &settings[section][key]),
            [default, value, value],
            "{name}"
        );
    }
}

#[test]
fn the_environment_overrides_the_file_key_by_key() {
    let environment = [
        ("CROUPIER_MONOPOLY__TURN_SECONDS", "5"),
        ("CROUPIER_PROXY__TRUSTED", "10.0.0.1, 10.0.0.2"),
        ("CROUPIER_OPERATOR__KEY", "12345"),
        ("CROUPIER_BIN", "not a setting"),
        ("CROUPIER_LIMITS__MAX_ROOMS", "1_000"),
        ("CROUPIER_LOG__FORMAT", "\"json\""),
    ];
    let settings = read("[monopoly]\nturn_seconds = 9\nmax_turns = 9", &environment).unwrap();
    assert_eq!([&settings["monopoly"]["turn_seconds"], &settings["monopoly"]["max_turns"]], [5, 9]);
    assert_eq!(
        [&settings["limits"]["max_rooms"], &settings["log"]["format"]],
        [&json!(1000), &json!("json")]
    );
    assert_eq!(settings["proxy"]["trusted"], json!(["10.0.0.1/32", "10.0.0.2/32"]));
}

#[test]
fn a_mistake_is_named_and_no_secret_is_quoted() {
    for (file, words) in [
        (
            "[monopoly]\nturn_second = 5",
            "monopoly.turn_second: unknown key `turn_second`, expected one of `chat`, `grace_seconds`",
        ),
        ("[monopolly]\nturn_seconds = 5", "unknown section `monopolly`, expected one of `accounts`"),
        ("turn_seconds = 5", "`turn_seconds` is not a [section]"),
        ("monopoly.turn_seconds = 0", "monopoly.turn_seconds"),
        ("monopoly.turn_seconds = -1", "monopoly.turn_seconds"),
        ("monopoly.turn_seconds = 'soon'", "monopoly.turn_seconds"),
        ("monopoly.rake_percent = 100.5", "monopoly.rake_percent"),
        ("[monopoly]\nrake_percent = 2,5", "line 2 (rake_percent)"),
        ("demo.enabled = 'never'", "demo.enabled"),
        ("color.currency = 'XYZW'", "color.currency"),
        ("color.utc_offset = 'IST'", "color.utc_offset"),
        ("reports.time_zone = 'Malta/Valletta'", "reports.time_zone: \"Malta/Valletta\""),
        ("[reports]\ntime_zone = 'Europe/Malta'\nutc_offset = '+01:00'", "reports.utc_offset: remove it"),
        ("color.period_seconds = 1000", "color.period_seconds"),
        ("color.betting_seconds = 180", "color.betting_seconds"),
        ("operator.id = 'casino'", "operator.id"),
        ("proxy.trusted = ['localhost']", "proxy.trusted: \"localhost\""),
        ("web.allowed_origins = ['*']", "web.allowed_origins: \"*\""),
        ("wallet.callback_url = 'https://casino.example'", "wallet.callback_secret"),
        ("[demo]\nenabled = true\nenabled = false", "line 3 (enabled)"),
        ("[operator]\nkey = hunter2", "line 2 (key)"),
        ("[operator]\nkey = ['hunter2']", "operator.key"),
        ("[operator]\nkey: hunter2==", "line 2"),
        ("operator = 'hunter2'", "operator"),
        ("demo = [false]", "demo"),
        ("backup.directory = ''", "backup.directory"),
        ("[demo]\nenabled =\u{a0}true", "line 2 (enabled): it has the stray character '\\u{a0}'"),
        ("[operator]\nkey = “hunter2”", "line 2 (key): it has the stray character '“'"),
        ("```toml\n[demo]\n```", "line 1: it has the stray character '`'"),
    ] {
        let error = read(file, &[]).unwrap_err();
        assert!(error.contains(words) && !error.contains("hunter2"), "{file:?} gave {error}");
    }
    for variable in [("CROUPIER_MONOPOLY__TURN_SECOND", "5"), ("CROUPIER_DEMO__ENABLED", "maybe")] {
        assert!(read("", &[variable]).unwrap_err().contains(variable.0));
    }
}

#[test]
fn a_file_saved_on_windows_reads_the_same_and_a_bad_one_stops_the_start() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("settings.toml");
    let run = |verb: &[&str], bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        let mut command = croupier();
        command.current_dir(&folder).env("CROUPIER_OPERATOR__KEY", "hunter2");
        outcome(command.args(verb).arg("--config").arg(&file))
    };
    let plain = run(&["check-settings"], EXAMPLE.as_bytes()).unwrap();
    assert!(plain.contains("every_minutes = 60") && !plain.contains("hunter2"), "{plain}");
    let windows = format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(run(&["check-settings"], windows.as_bytes()).unwrap(), plain);
    fails_with(run(&["check-settings"], &wide), "as UTF-8");

    fails_with(run(&["serve", "--listen", "127.0.0.1:0"], b"[demo]\r\nenable = false\r\n"), "demo.enable");
    assert_eq!(names_in(folder.path()), ["settings.toml"]);
}
