//! The tables that more than one module names.

diesel::table! {
    accounts (id) {
        id -> BigInt,
        kind -> Text,
        player_id -> Nullable<BigInt>,
        currency -> Text,
        balance -> BigInt,
        version -> BigInt,
        last_transfer_id -> Nullable<BigInt>,
        reported_balance -> Nullable<BigInt>,
    }
}

diesel::table! {
    stakes (id) {
        id -> BigInt,
        player_id -> BigInt,
        account_id -> BigInt,
        holder -> Text,
        game -> Text,
        currency -> Text,
        amount -> BigInt,
        bonus_id -> Nullable<Text>,
        return_basis_points -> BigInt,
        status -> Text,
        payout -> Nullable<BigInt>,
        opened_at -> BigInt,
        closed_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    transfers (id) {
        id -> BigInt,
        kind -> Text,
        account_id -> BigInt,
        stake_id -> Nullable<BigInt>,
        player -> BigInt,
        escrow -> BigInt,
        house -> BigInt,
        bonus -> BigInt,
        cashier -> BigInt,
        balance_after -> Nullable<BigInt>,
        previous_id -> Nullable<BigInt>,
        created_at -> BigInt,
    }
}

diesel::table! {
    cashier_orders (transfer_id) {
        transfer_id -> BigInt,
        source -> Text,
        key -> Text,
    }
}

diesel::table! {
    revenue (quarter_hour, game, currency, return_basis_points) {
        quarter_hour -> BigInt,
        game -> Text,
        currency -> Text,
        return_basis_points -> BigInt,
        stakes -> BigInt,
        wins -> BigInt,
        refunds -> BigInt,
        bonus_wins -> BigInt,
        rounds -> BigInt,
        expectation_gap -> BigInt,
    }
}

diesel::table! {
    players (id) {
        id -> BigInt,
        external_id -> Text,
        uuid -> Text,
        nickname -> Text,
        avatar -> Nullable<Text>,
        username -> Nullable<Text>,
        password_hash -> Nullable<Text>,
        blocked -> Bool,
        created_at -> BigInt,
    }
}

diesel::joinable!(cashier_orders -> transfers (transfer_id));
diesel::allow_tables_to_appear_in_same_query!(cashier_orders, transfers);
