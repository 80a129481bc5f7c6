diesel::table! {
    #[sql_name = "monopoly_tables"]
    tables (id) {
        id -> BigInt,
        code -> Text,
        currency -> Nullable<Text>,
        decimals -> Nullable<BigInt>,
        stake -> Nullable<BigInt>,
        rake_hundredths -> BigInt,
        turn_ms -> BigInt,
        grace_ms -> BigInt,
        lobby_grace_ms -> Nullable<BigInt>,
        max_turns -> BigInt,
        listing -> Nullable<Text>,
        server_seed -> Text,
        commitment -> Text,
        version -> BigInt,
        ending -> Nullable<Text>,
        created_at -> BigInt,
        ended_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    #[sql_name = "monopoly_moves"]
    moves (table_id, number) {
        table_id -> BigInt,
        number -> BigInt,
        at -> BigInt,
        command -> Text,
        die -> Nullable<BigInt>,
    }
}
