mod client;
mod games;
