-- One row. Each coordinator that becomes active raises the term, and each commit checks it.
create table leadership (
    term       integer not null,
    cluster_id text not null
);
insert into leadership values (0, gen_random_uuid());

create table job (
    id                 text collate "C" primary key,
    name               text unique,
    request_key        text unique,
    state              text not null,
    ended              boolean not null,
    finished_at_millis bigint,
    clean_up_at_millis bigint,
    status             text not null,
    spec               text not null,
    plan               text,
    run                integer not null,
    version_floor      integer not null
);
create index job_by_state on job (state, id desc);
create index job_by_clean_up on job (clean_up_at_millis);

create table task (
    job_id  text collate "C" not null,
    stage   integer not null,
    task    integer not null,
    state   text not null,
    version integer not null,
    content text not null,
    primary key (job_id, stage, task)
);

create table attempt (
    job_id    text collate "C" not null,
    stage     integer not null,
    task      integer not null,
    version   integer not null,
    live      boolean not null,
    irregular boolean not null,
    has_log   boolean not null,
    content   text not null,
    primary key (job_id, stage, task, version)
);
