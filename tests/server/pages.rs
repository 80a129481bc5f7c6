//! The pages as they are served: joined, cached, in a language and in the casino's brand.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Api, Casino, OPERATOR_KEY, Reply};

const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>"#;

async fn rebrand(api: &Api, body: Value) -> Reply {
    api.put("/api/admin/brand", OPERATOR_KEY, body).await
}

fn data_url(claimed_type: &str, bytes: impl AsRef<[u8]>) -> String {
    format!("data:{claimed_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// The addresses in `text` that carry a fingerprint.
fn fingerprinted(text: &str) -> Vec<&str> {
    text.split('"').filter(|piece| piece.starts_with('/') && piece.contains("?v=")).collect()
}

#[tokio::test]
async fn a_file_is_kept_for_good_only_under_its_own_fingerprint() {
    let casino = Casino::start().await;
    for page in ["/", "/mines", "/color", "/monopoly", "/verify"] {
        let html = casino.get(page, "").await;
        assert_eq!((html.status, &html.headers["cache-control"]), (200, &"no-cache".parse().unwrap()));
        assert_eq!(
            ["<script type=\"module\"", "stylesheet", "{{"].map(|it| html.text.matches(it).count()),
            [1, 1, 0]
        );
        for address in fingerprinted(&html.text) {
            let file = casino.get(address, "").await;
            assert!(file.headers["cache-control"].to_str().unwrap().contains("immutable"), "{address}");
            // As a page from before an upgrade would ask.
            assert_eq!(casino.get(&format!("{address}0"), "").await.headers["cache-control"], "no-cache");
        }
    }
    let styles = casino.get("/bundles/mines.css", "").await.text;
    assert!(fingerprinted(&styles).iter().any(|address| address.starts_with("/games/mines/")));
    for nothing in [
        "/bundles/none.js",
        "/bundles/mines.txt",
        "/bundles/console.js",
        "/shell//shell.js",
        "/shell/layout.html",
        "/brand/logo",
        "/games/none/main.js",
        "/none",
    ] {
        casino.get(nothing, "").await.refused(404, "nothing at this address");
    }
}

#[tokio::test]
async fn a_page_is_in_the_language_of_its_address_or_else_of_the_browser() {
    let casino = Casino::start().await;
    for (query, accepted, root) in [
        ("?lang=pt-BR", "ru", r#"lang="pt" dir="ltr""#),
        ("?lang=AR", "", r#"lang="ar" dir="rtl""#),
        ("?lang=%22xx", "ru", r#"lang="en" dir="ltr""#),
        ("", "de, es-419;q=0.8, tr;q=0.5", r#"lang="es" dir="ltr""#),
    ] {
        let request =
            casino.request(Method::GET, &format!("/mines{query}"), "").header("accept-language", accepted);
        assert!(Reply::to(request).await.text.contains(&format!("<html {root}>")), "{query} {accepted}");
    }
}

#[tokio::test]
async fn a_brand_shows_at_once_as_text_and_outlives_a_restart() {
    let mut casino = Casino::start().await;
    let name = "</script>\"{{logo}}";
    let brand = json!({"name": name, "accentColor": " #F0A", "logo": data_url("image/png", SVG)});
    let saved = rebrand(&casino, brand).await.data();
    assert_eq!([&saved["accentColor"], &saved["logo"]], ["#ff00aa", &data_url("image/svg+xml", SVG)]);
    assert_eq!(rebrand(&casino, saved.clone()).await.data(), saved);
    for _ in 0..2 {
        let html = casino.get("/mines", "").await.text;
        assert!(
            html.contains("&lt;/script>&quot;{{logo}}</title>")
                && !html.contains(name)
                && !html.contains("Croupier")
        );
        let shown = casino.get("/api/site", "").await.data()["brand"].take();
        assert_eq!((&shown["name"], &shown["iconUrl"]), (&json!(name), &shown["logoUrl"]));
        let logo = casino.get(shown["logoUrl"].as_str().unwrap(), "").await;
        let policy = logo.headers["content-security-policy"].to_str().unwrap();
        assert!(logo.text == SVG && policy.starts_with("default-src 'none'") && policy.ends_with("sandbox"));
        casino.restart().await;
    }
    let reset = rebrand(&casino, json!({"name": null, "logo": null})).await.data();
    assert_eq!([&reset["name"], &reset["accentColor"]], [&Value::Null, &json!("#ff00aa")]);
    let log = casino.changes("subject=brand").await;
    assert_eq!((log.len(), log[0]["from"]["logo"].as_str().unwrap().len()), (2, 16));
}

#[tokio::test]
async fn texts_are_overridden_by_key_and_can_add_a_language() {
    let casino = Casino::start().await;
    let texts = async |code: &str| casino.get(&format!("/text/{code}"), "").await.body;
    let (english, portuguese) = (texts("en.json").await, texts("pt.json").await);
    let plural = english.as_object().unwrap().keys().find_map(|key| key.strip_suffix(".one")).unwrap();
    let added = json!({
        "HE": {"language.name": "עברית", format!("{plural}.other"): "{count}"},
        "pt_pt": {"mines.name": "Minas!"},
        "en": {"monopoly.name": "Streets", "mines.name": "Stars"},
    });
    rebrand(&casino, json!({"texts": added})).await.data();
    rebrand(&casino, json!({"texts": {"en": {"mines.name": null}}})).await.data();
    let (hebrew, regional) = (texts("he.json").await, texts("pt-PT.json").await);
    assert_eq!([&hebrew["monopoly.name"], &hebrew["mines.name"]], ["Streets", "Mines"]);
    assert_eq!(hebrew.get(format!("{plural}.one")), None);
    assert_eq!(
        [&regional["mines.name"], &regional["mines.blurb"]],
        [&json!("Minas!"), &portuguese["mines.blurb"]]
    );
    assert_eq!(texts("en.json?builtIn").await, english);
    let languages = casino.get("/api/site", "").await.data()["languages"].take();
    assert_eq!(
        [&languages[8]["name"], &languages[8]["dir"], &languages[9]["code"]],
        ["עברית", "rtl", "pt-PT"]
    );

    let left = rebrand(&casino, json!({"texts": {"he": null, "pt-PT": null}})).await.data();
    assert_eq!(left["texts"], json!({"en": {"monopoly.name": "Streets"}}));
}

#[tokio::test]
async fn a_bad_brand_names_its_fault_and_changes_nothing() {
    let casino = Casino::start().await;
    for (mut body, words) in [
        (json!({"accentColor": "red;"}), "accentColor: it must be a colour"),
        (json!({"acentColor": "#fff"}), "unknown field"),
        (json!({"logo": "https://casino.example/logo.png"}), "data: URL"),
        (json!({"logo": data_url("image/png", "<html>")}), "not a PNG"),
        (json!({"icon": data_url("image/svg+xml", SVG.repeat(2000))}), "at most 128 KiB"),
        (json!({"texts": {"../en": {}}}), "a language is named"),
        (json!({"texts": {"en": {"mines.nam": "x"}}}), "texts.en.mines.nam: the pages have no such key"),
        (json!({"texts": {"en": {"mines.name": "{who}"}}}), "no placeholder {who}"),
    ] {
        body["name"] = json!("Changed");
        rebrand(&casino, body).await.refused(400, words);
    }
    rebrand(&casino, json!({"name": " "})).await.refused(400, "Invalid name");
    assert_eq!(casino.number("SELECT count(*) FROM brand"), 0);
}
