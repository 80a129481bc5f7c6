//! Reads a wallet's reply, however it is spelt.

use croupier_ledger::{Code, Reply, SessionToken};
use croupier_rules::money::{Denomination, Money};
use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::Value;
use serde_json::value::RawValue;

use super::client::Response;
use crate::transport::wire::Amount;

const MAX_QUOTED_CHARS: usize = 200;
/// A wallet that counts in floats says 99.98999999999 for 99.99. Noise this far past the minor unit is ignored.
const NOISE_DECIMALS: u32 = 4;

/// Only `code` must make sense: a wallet that has booked a call is not unreadable for an odd extra field.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Fields {
    code: String,
    pub balance: Option<Amount>,
    message: Option<Value>,
    pub user_id: Option<Box<RawValue>>,
    pub nickname: Option<Box<RawValue>>,
    pub currency: Option<Box<RawValue>>,
    pub token: Option<Box<RawValue>>,
}

pub(super) fn read(
    response: Result<Response, String>,
    denomination: Denomination,
    token: &SessionToken,
) -> (Reply, Fields) {
    let unread = |summary| (Reply { code: None, balance: None, summary }, Fields::default());
    let Response { status, body } = match response {
        Ok(response) => response,
        Err(cause) => return unread(cause),
    };
    let json = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body).trim_ascii_start();
    let Some(fields) = serde_json::from_slice::<Fields>(json).ok().filter(|_| json.starts_with(b"{")) else {
        // An error page may quote the request, token and all, so none of it is kept.
        return unread(format!(
            "HTTP {}, {} bytes that are not JSON with a code",
            status.as_u16(),
            body.len()
        ));
    };
    let code: Result<Code, serde::de::value::Error> =
        Code::deserialize(fields.code.as_str().into_deserializer());
    // `OK` under a failing status contradicts itself, and is handled as no answer.
    let code = code.ok().filter(|&code| code != Code::Ok || status.is_success());
    let balance = fields.balance.as_ref().and_then(|balance| read_balance(&balance.0, denomination));

    let quote = |text: &str| withhold(text, token).chars().take(MAX_QUOTED_CHARS).collect::<String>();
    let mut summary = format!("HTTP {}, {}", status.as_u16(), quote(&fields.code));
    if let Some(balance) = balance {
        summary += &format!(", balance {}", denomination.decimal(balance));
    } else if fields.balance.is_some() {
        summary += ", with a balance that is not a plain decimal";
    }
    if let Some(message) = fields.message.as_ref().and_then(Value::as_str).filter(|text| !text.is_empty()) {
        summary += &format!(": {}", quote(message));
    }
    (Reply { code, balance, summary }, fields)
}

fn withhold(text: &str, SessionToken(token): &SessionToken) -> String {
    if token.is_empty() { text.to_owned() } else { text.replace(token, "(token)") }
}

/// A balance is only shown, so one that is finer than the currency is cut, not refused.
fn read_balance(text: &str, denomination: Denomination) -> Option<Money> {
    let (text, decimals) = (text.trim(), u32::from(denomination.decimals));
    let value = text.parse().or_else(|_| Decimal::from_scientific(text)).ok()?;
    let minor_units = value.round_dp(decimals + NOISE_DECIMALS).checked_mul(10_i64.pow(decimals).into())?;
    i64::try_from(minor_units.floor()).ok().map(Money)
}

#[cfg(test)]
mod tests {
    use croupier_rules::money::Currency;

    use super::*;

    fn reply(status: u16, body: &str) -> Reply {
        let response =
            Response { status: status.try_into().expect("a status"), body: body.to_owned().into() };
        let cents = Denomination { currency: Currency::DEMO, decimals: 2 };
        read(Ok(response), cents, &SessionToken("a/secret".into())).0
    }

    #[test]
    fn a_code_is_read_under_any_status_but_ok_only_under_success() {
        for (status, body, code) in [
            (200, r#"{"code":"OK"}"#, Some(Code::Ok)),
            (201, "\u{feff} {\"code\":\"OK\",\"message\":{},\"userId\":[]}", Some(Code::Ok)),
            (500, r#"{"code":"OK"}"#, None),
            (200, r#"{"code":"INSUFFICIENT_FUNDS"}"#, Some(Code::InsufficientFunds)),
            (402, r#"{"code":"INSUFFICIENT_FUNDS"}"#, Some(Code::InsufficientFunds)),
            (200, r#"{"code":"FINE"}"#, None),
            (200, r#"{"code":0}"#, None),
            (200, r#"{"balance":"1.00"}"#, None),
            (200, r#"["OK",1,null,null,null,null,null]"#, None),
            (200, "<html>OK</html>", None),
            (204, "", None),
        ] {
            assert_eq!(reply(status, body).code, code, "{status} {body}");
        }
    }

    #[test]
    fn a_balance_is_a_string_or_a_number() {
        for (json, minor_units) in [
            (r#""12.34""#, Some(1234)),
            ("12.34", Some(1234)),
            ("0", Some(0)),
            ("1e3", Some(100_000)),
            (r#""-5.00""#, Some(-500)),
            (r#""12.34900000""#, Some(1234)),
            ("99.98999999999999", Some(9999)),
            ("90071992547409.93", Some(9_007_199_254_740_993)),
            ("1e27", None),
            ("1e400", None),
            ("1e-9223372036854775808", None),
            (r#""1,50""#, None),
            ("null", None),
            ("{}", None),
        ] {
            let reply = reply(200, &format!(r#"{{"code":"OK","balance":{json}}}"#));
            assert_eq!((reply.code, reply.balance), (Some(Code::Ok), minor_units.map(Money)), "{json}");
        }
    }

    #[test]
    fn a_summary_never_quotes_the_token() {
        let echoed = reply(401, r#"{"code":"INVALID_TOKEN","message":"a\/secret has expired"}"#);
        assert_eq!(echoed.summary, "HTTP 401, INVALID_TOKEN: (token) has expired");
        let page = reply(502, "<p>a&#47;secret</p>");
        assert_eq!(page.summary, "HTTP 502, 19 bytes that are not JSON with a code");
    }
}
