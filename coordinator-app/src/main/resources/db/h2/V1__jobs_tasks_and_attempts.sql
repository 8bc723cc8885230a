-- One row. Each coordinator that becomes active raises the term, and each commit checks it.
create table leadership (
    term       integer not null,
    cluster_id varchar not null
);
insert into leadership values (0, random_uuid());

create table job (
    id                 varchar primary key,
    name               varchar unique,
    request_key        varchar unique,
    state              varchar not null,
    ended              boolean not null,
    finished_at_millis bigint,
    clean_up_at_millis bigint,
    status             varchar not null,
    spec               varchar not null,
    plan               varchar,
    run                integer not null,
    version_floor      integer not null
);
create index job_by_state on job (state, id desc);
create index job_by_clean_up on job (clean_up_at_millis);

create table task (
    job_id  varchar not null,
    stage   integer not null,
    task    integer not null,
    state   varchar not null,
    version integer not null,
    content varchar not null,
    primary key (job_id, stage, task)
);

create table attempt (
    job_id    varchar not null,
    stage     integer not null,
    task      integer not null,
    version   integer not null,
    live      boolean not null,
    irregular boolean not null,
    has_log   boolean not null,
    content   varchar not null,
    primary key (job_id, stage, task, version)
);

-- H2 reads an index in one direction only, and lists show the newest job first.
create index job_newest_first on job (id desc);
