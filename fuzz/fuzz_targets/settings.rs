//! Accepted settings are in bounds and read the same from Windows, and no complaint quotes a secret.
//! A line that begins with `CROUPIER_` goes to the environment, and the others to the file.
#![no_main]

use croupier::settings::Settings;

const SECRET: &str = "c3dvcmRmaXNo";

fn check_bounds(settings: &Settings) {
    let color = &settings.color;
    assert!(color.betting_seconds < color.period_seconds);
    assert_eq!(86_400 % color.period_seconds.get(), 0);
    assert!(color.utc_offset.seconds.abs() <= 14 * 3600 && color.utc_offset.seconds % 900 == 0);
    assert!(settings.monopoly.rake_percent.hundredths <= 10_000);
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
    if let Ok(settings) = Settings::parse(&file, environment.clone()) {
        check_bounds(&settings);
        // Inside a string of several lines, the line ends are part of the value.
        if !file.contains(['\r', '\u{feff}']) && !file.contains("'''") && !file.contains("\"\"\"") {
            let from_windows =
                Settings::parse(&format!("\u{feff}{}", lines.join("\r\n")), environment).unwrap();
            assert_eq!(format!("{from_windows:?}"), format!("{settings:?}"));
        }
    }

    let (separator, quote) = ([" = ", ": ", " "][text.len() % 3], ["\"", ""][text.len() % 2]);
    let with_secret = format!("[operator]\nkey{separator}{quote}{SECRET}=={text}");
    let shown = match Settings::parse(&with_secret, []) {
        Ok(settings) => format!("{settings:?}"),
        Err(error) => format!("{error:#}"),
    };
    assert!(text.contains(SECRET) || !shown.contains(SECRET), "{shown}");
});
