use std::path::PathBuf;

use clap::Args;
use croupier_ledger::runtime::Sources;

use super::DataDirOption;
use crate::Server;
use crate::data_dir::{self, DataDir};
use crate::kit::{Config, Plugin};

#[derive(Args)]
pub struct Options {
    /// The address and port to serve on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: String,
    #[command(flatten)]
    data: DataDirOption,
    /// A TOML settings file; CROUPIER_<SECTION>__<KEY> in the environment overrides it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(options: Options, plugins: &[Plugin]) -> anyhow::Result<()> {
    let config = Config::load(options.config.as_deref(), plugins)?;
    let settings = &config.settings;
    super::logging::start(settings.log.format, "warn,croupier=info");
    let stop_requested = super::signals::listen()?;
    let data_dir = DataDir::lock(options.data.path())?;
    let folder = data_dir.path().to_owned();
    if data_dir::lacks_database(&folder) {
        println!("Creating a new database in {}", folder.display());
    }
    let key_location = match settings.operator.key {
        Some(_) => "as set in operator.key".to_owned(),
        None => format!("in {}", folder.join(data_dir::OPERATOR_KEY_FILE).display()),
    };
    let has_public_url = settings.web.public_url.is_some();
    actix::System::new().block_on(async {
        let server = Server::start(&options.listen, data_dir, config, Sources::system()).await?;
        let setup_link = server.invite_first_admin().await?;
        println!("Croupier is ready.");
        if has_public_url {
            println!("  Listening on  http://{}", server.address());
        }
        println!("  Play at       {}", server.url());
        match setup_link {
            Some(link) => println!("  First admin   {link}"),
            None => println!("  Console at    {}/console", server.url()),
        }
        println!("  Data in       {}", folder.display());
        println!("  Operator id   {}", server.operator_id());
        println!("  Operator key  {key_location}");
        // systemd starts Litestream only now.
        #[cfg(unix)]
        sd_notify::notify(&[sd_notify::NotifyState::Ready])?;
        stop_requested.cancelled().await;
        tracing::info!("stopping");
        server.stop().await;
        Ok(())
    })
}
