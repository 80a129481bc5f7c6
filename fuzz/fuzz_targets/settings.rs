//! Accepted settings are in bounds and read the same from Windows, and no complaint quotes a secret.
//! A line that begins with `CROUPIER_` goes to the environment, and the others to the file.
#![no_main]

use croupier::games::BUILT_IN;
use croupier::kit::Config;

const SECRET: &str = "c3dvcmRmaXNo";

fn check_bounds(Config { settings, shown, .. }: &Config) {
    let [betting, period] =
        ["betting_seconds", "period_seconds"].map(|key| shown["color"][key].as_u64().unwrap());
    assert!(betting < period && 86_400 % period == 0);
    let offset = settings.reports.utc_offset.seconds;
    assert!(offset.abs() <= 14 * 3600 && offset % 900 == 0);
    let rake: f64 = shown["monopoly"]["rake_percent"].as_str().unwrap().parse().unwrap();
    assert!((0.0..=100.0).contains(&rake));
    assert!(settings.wallet.callback_url.is_none() || settings.wallet.callback_secret.is_some());
    for origin in &settings.web.allowed_origins {
        assert!(
            origin.0.bytes().all(|byte| byte.is_ascii_graphic() && !b"*;,'".contains(&byte)),
            "{origin:?}"
        );
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (variables, lines): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with("CROUPIER_"));
    let environment = variables.iter().filter_map(|line| line.split_once('='));
    let environment = environment.map(|(name, value)| (name.to_owned(), value.to_owned()));
    let file = lines.join("\n");
    if let Ok(settings) = Config::parse(&file, environment.clone(), BUILT_IN) {
        check_bounds(&settings);
        // Inside a string of several lines, the line ends are part of the value.
        if !file.contains(['\r', '\u{feff}']) && !file.contains("'''") && !file.contains("\"\"\"") {
            let from_windows =
                Config::parse(&format!("\u{feff}{}", lines.join("\r\n")), environment, BUILT_IN).unwrap();
            assert_eq!(from_windows.shown, settings.shown);
        }
    }

    let (separator, quote) = ([" = ", ": ", " "][text.len() % 3], ["\"", ""][text.len() % 2]);
    let with_secret = format!("[operator]\nkey{separator}{quote}{SECRET}=={text}");
    let shown = match Config::parse(&with_secret, [], BUILT_IN) {
        Ok(settings) => settings.shown.to_string(),
        Err(error) => format!("{error:#}"),
    };
    assert!(text.contains(SECRET) || !shown.contains(SECRET), "{shown}");
});
