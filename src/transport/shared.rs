//! How a handler names a service that it uses.

use std::future::{Ready, ready};
use std::ops::Deref;
use std::sync::Arc;

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest};

/// As actix-web's `Data`, but private to this crate, so that no game's route can ask for the host's wallet.
pub(crate) struct Shared<T>(pub Arc<T>);

impl<T: 'static> Shared<T> {
    pub fn of(request: &HttpRequest) -> &Self {
        request.app_data().expect("the server shares every service with its routes")
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Shared(self.0.clone())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: 'static> FromRequest for Shared<T> {
    type Error = actix_web::Error;
    type Future = Ready<actix_web::Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Ok(Self::of(request).clone()))
    }
}
