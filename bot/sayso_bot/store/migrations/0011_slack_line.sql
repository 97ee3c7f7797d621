-- The calls that wait out one of Slack's rate limits, so that they keep their order.
create table sayso.slack_line (
    scope text not null,
    key text not null,
    priority integer not null,
    place bigint not null,
    is_card boolean not null,
    -- When the call is expected back. One that stays away holds up no other.
    turn timestamptz not null,
    primary key (scope, key)
);

alter table sayso.slack_pauses drop column queued_until;
