//! What a browser is sent: `static/` and each game's files, joined, fingerprinted and in the casino's brand.

mod asset;
pub mod brand;
mod catalogue;
mod document;
mod join;
mod picture;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use anyhow::Context;
use croupier_actors::Services;
use parking_lot::{Mutex, RwLock};

pub use asset::Asset;
pub use brand::Brand;
pub use catalogue::{Catalogue, Catalogues, language_code};
pub use document::CONSOLE;
pub use picture::Picture;

use crate::kit::GameList;
use crate::transport::ApiError;

const OWN_ICON: &str = "favicon.svg";

pub struct Pages(RwLock<Arc<Edition>>);

/// The pages in one brand. Each file is built when it is first asked for.
pub struct Edition {
    games: GameList,
    pub brand: Brand,
    catalogues: OnceLock<anyhow::Result<Arc<Catalogues>>>,
    built_in_catalogues: OnceLock<anyhow::Result<Arc<Catalogues>>>,
    assets: Mutex<HashMap<String, Arc<Asset>>>,
}

impl Pages {
    pub async fn load(services: &Services, games: GameList) -> anyhow::Result<Pages> {
        let brand = services.readers.read(Brand::stored).await.context("cannot read the brand")?;
        Ok(Pages(RwLock::new(Edition::new(games, brand))))
    }

    pub fn current(&self) -> Arc<Edition> {
        self.0.read().clone()
    }

    pub fn rebrand(&self, brand: Brand) {
        let mut edition = self.0.write();
        *edition = Edition::new(edition.games.clone(), brand);
    }

    /// So that files are read again.
    pub fn reload(&self) {
        let mut edition = self.0.write();
        *edition = Edition::new(edition.games.clone(), edition.brand.clone());
    }
}

impl Edition {
    fn new(games: GameList, brand: Brand) -> Arc<Edition> {
        Arc::new(Edition {
            games,
            brand,
            catalogues: OnceLock::new(),
            built_in_catalogues: OnceLock::new(),
            assets: Mutex::default(),
        })
    }

    pub fn catalogues(&self) -> Result<Arc<Catalogues>, ApiError> {
        let merge = || Catalogues::merge(&self.games, &self.brand.texts).map(Arc::new);
        self.catalogues.get_or_init(merge).as_ref().cloned().map_err(faulty)
    }

    /// Without the brand's texts.
    pub fn built_in_catalogues(&self) -> Result<Arc<Catalogues>, ApiError> {
        let merge = || Catalogues::merge(&self.games, &brand::Texts::new()).map(Arc::new);
        self.built_in_catalogues.get_or_init(merge).as_ref().cloned().map_err(faulty)
    }

    /// `name` has no leading slash.
    pub fn asset(&self, name: &str) -> Result<Option<Arc<Asset>>, ApiError> {
        if let Some(asset) = self.assets.lock().get(name) {
            return Ok(Some(asset.clone()));
        }
        let built = match name.split_once('/') {
            Some(("brand", "logo")) => self.brand.logo.as_ref().map(Picture::asset),
            Some(("brand", "icon")) => self.brand.icon.as_ref().map(Picture::asset),
            Some(("bundles", bundle)) => self.bundle(bundle).map_err(faulty)?,
            _ => self.games.file(name).map(|file| Asset::new(file.metadata.mimetype(), file.data.to_vec())),
        };
        let Some(asset) = built.map(Arc::new) else { return Ok(None) };
        self.assets.lock().insert(name.to_owned(), asset.clone());
        Ok(Some(asset))
    }

    /// The address under which a browser may keep the file for good.
    pub fn address(&self, name: &str) -> Result<Option<String>, ApiError> {
        Ok(self.asset(name)?.map(|asset| asset.address(name)))
    }

    /// The logo's and the icon's. Each stands in for the other, so that ours does not show beside the casino's.
    pub fn picture_addresses(&self) -> Result<[String; 2], ApiError> {
        let (logo, icon) = (self.address("brand/logo")?, self.address("brand/icon")?);
        let either = logo.clone().or(icon.clone()).or(self.address(OWN_ICON)?).unwrap_or_default();
        Ok([either.clone(), icon.unwrap_or(either)])
    }
}

/// A page's own files are wrong, which only their author can mend.
fn faulty(error: impl std::fmt::Display) -> ApiError {
    tracing::error!(error = format!("{error:#}"), "a page cannot be built");
    ApiError::new(
        actix_web::http::StatusCode::INTERNAL_SERVER_ERROR,
        format!("This page cannot be built: {error:#}"),
    )
}
