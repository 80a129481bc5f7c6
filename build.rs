fn main() {
    // These folders are embedded by macros, which cannot tell cargo about new files in them.
    println!("cargo:rerun-if-changed=migrations");
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo:rerun-if-changed=static");
    }
}
