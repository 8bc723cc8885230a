-- A job's name and what it runs, on a line each and in lower case.
alter table job add column if not exists search_text varchar;
update job set search_text = lower(coalesce(name, '') || chr(10) || substring(status from '"job":"([^"]*)"'));
