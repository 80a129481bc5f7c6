//! Browsers resolve a path's `.` and `..`, percent-encoded or not, so an id that is just that is sent as `=.` or
//! `=..`. An id that does begin with `=` is percent-encoded, as ever.

use actix_web::dev::ServiceRequest;
use actix_web::http::Uri;

pub fn unescape_dots(request: &mut ServiceRequest) {
    if !request.path().contains("/=.") {
        return;
    }
    let segments = request.path().split('/').map(|part| match part {
        "=." | "=.." => &part[1..],
        _ => part,
    });
    if let Ok(path) = segments.collect::<Vec<_>>().join("/").parse::<Uri>() {
        request.match_info_mut().get_mut().update(&path);
    }
}
