mod bad_input;
mod bonuses;
mod connections;
mod recovery;
mod rounds;
mod transports;
