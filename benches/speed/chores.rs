//! Mines while a backup, an audit or an export goes through a long past.

use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::Options;
use crate::figures::{Figures, Window, percentile_ms};
use crate::mines::{Load, PLAYERS};
use crate::player::Player;
use crate::servers::{OPERATOR_KEY, Server, scratch};
use crate::stored::Past;

const EXPORT: &str = "/api/operator/stakes?from=2000-01-01&format=csv";
const USUAL_SPAN: Duration = Duration::from_secs(8);
const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub enum Chore {
    Backup,
    Audit,
    Export,
}

enum Running {
    Command(Child),
    /// On a thread of its own, so that no player waits for it in the generator.
    Download(TcpStream, Option<JoinHandle<()>>),
}

impl Running {
    fn start(chore: Chore, binary: &Path, data: &Path, spare: &Path, server: &Server) -> Running {
        let command = |name: &str, file: Option<&str>| {
            let mut command = Command::new(binary);
            command.args([name, "--data-dir"]).arg(data).args(file).current_dir(spare);
            Running::Command(command.stdout(Stdio::null()).spawn().unwrap())
        };
        match chore {
            Chore::Backup => command("backup", Some("backup.db")),
            Chore::Audit => command("audit", None),
            Chore::Export => {
                let mut stream = TcpStream::connect(server.address).unwrap();
                let head =
                    format!("Host: x\r\nConnection: close\r\nAuthorization: Bearer {OPERATOR_KEY}\r\n");
                write!(stream, "GET {EXPORT} HTTP/1.1\r\n{head}\r\n").unwrap();
                let mut reply = BufReader::with_capacity(1 << 16, stream.try_clone().unwrap());
                let download = std::thread::spawn(move || {
                    let mut status = String::new();
                    reply.read_line(&mut status).unwrap();
                    assert!(status.starts_with("HTTP/1.1 200"), "the export got {status}");
                    let bytes = std::io::copy(&mut reply, &mut std::io::sink());
                    println!(
                        "exported {:?} MiB",
                        bytes.map(|bytes| bytes >> 20).map_err(|cause| cause.kind())
                    );
                });
                Running::Download(stream, Some(download))
            }
        }
    }

    fn has_ended(&mut self) -> bool {
        match self {
            Running::Command(child) => {
                child.try_wait().unwrap().inspect(|status| assert!(status.success(), "{status}")).is_some()
            }
            Running::Download(_, thread) => {
                thread.take_if(|thread| thread.is_finished()).map(|thread| thread.join().unwrap()).is_some()
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        match self {
            Running::Command(child) => _ = child.kill().and_then(|()| child.wait()),
            Running::Download(stream, _) => _ = stream.shutdown(Shutdown::Both),
        }
    }
}

pub async fn run(options: &Options, past: &Past, chore: Chore) {
    let (mut figures, pause) = (Figures::default(), Duration::from_millis(options.pause_ms));
    while figures.next_pass(options) {
        for (name, binary) in options.builds() {
            let (server, spare) = (Server::build(binary, past.folder(), &[]).await, scratch());
            let tokens = past.tokens(&server, PLAYERS, figures.passes_begun()).await;
            let load = Load::paced(Player::connect_all(&server, &tokens).await, pause, pause);
            let usual = Window::after_warm_up(&server, USUAL_SPAN).await;
            let (from, cpu_before) = (Instant::now(), server.cpu());
            let (mut running, mut has_ended) =
                (Running::start(chore, binary, past.folder(), spare.path(), &server), false);
            while !has_ended && from.elapsed().as_secs() < options.longest {
                tokio::time::sleep(LOOK_EVERY).await;
                has_ended = running.has_ended();
            }
            let meanwhile = Window { from, to: Instant::now(), cpu: server.cpu() - cpu_before };
            let timings = load.stop().await;
            for (when, window) in [("usual", &usual), ("meanwhile", &meanwhile)] {
                let subject = format!("{name}, {when}");
                figures.add(&subject, window.figures(&timings, &server));
                figures.add(&subject, [("longest ms", percentile_ms(&mut window.latencies(&timings), 100))]);
            }
            let took = (meanwhile.to - from).as_secs_f64();
            figures.add(&name, [("seconds watched", took), ("ended by then (1 or 0)", f64::from(has_ended))]);
        }
    }
    figures.print();
    for (name, _) in options.builds() {
        figures.print_ratio(&format!("{name}, meanwhile"), &format!("{name}, usual"), "p99 ms");
    }
}
