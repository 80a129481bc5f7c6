use super::*;
use crate::monopoly::client::{lobby, plain};
use crate::support::Process;

#[tokio::test]
async fn logs_are_json_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let server = Process::start(folder.path(), &[("CROUPIER_LOG__FORMAT", "json")]);
    server
        .post("/api/admin/login", "", json!({"name": "x", "password": "a guess"}))
        .await
        .refused(401, "Wrong");
    let lines: Vec<Value> = server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let failure = lines.iter().find(|line| line["message"] == "a staff login failed").unwrap();
    assert_eq!(pick(failure, "level cause"), json!(["WARN", "unknown name"]));
}
