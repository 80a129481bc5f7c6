fn main() {
    // These folders are embedded by macros, which cannot tell cargo about new files in them.
    println!("cargo:rerun-if-changed=migrations");
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo:rerun-if-changed=static");
    }
    // How the inner crates' types look in the OpenAPI document, which those crates know nothing about.
    let texts = ["Currency", "Role"].map(|name| (name, "String"));
    let numbers = ["PlayerId", "StakeId"].map(|name| (name, "i64"));
    let aliases = texts.into_iter().chain(numbers);
    aliases
        .fold(utoipa_config::Config::new(), |config, (name, like)| config.alias_for(name, like))
        .write_to_file();
}
