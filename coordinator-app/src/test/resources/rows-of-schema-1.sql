insert into job (id, state, ended, run, version_floor, status, spec, plan) values ('j1', 'RUNNING', false, 0, 0,
'{"id":"j1","job":"wordcount","state":"RUNNING","priority":0,"submittedAt":"2026-03-01T12:00:00.196Z","progress":0.0,
  "stages":[{"index":0,"name":"plan","tasks":1,"running":0,"completed":1,"progress":1.0,"outputRecords":19,
             "outputBytes":1547,"largestOutputBytes":1547}],
  "inputFiles":8,"inputBytes":48648,"counters":{},
  "attempts":{"dispatched":2,"failed":0,"lost":0,"backups":0,"recomputed":0,"staleReports":0},
  "notes":[],"skipped":[],"parts":0}',
'{"job":"wordcount","params":{},"workingDirectory":"file:///","inputs":[{"input":"","path":"/data"}],"jars":[],
  "files":[{"name":"a.txt","location":"file:///storage/uploads/00","sha256":"00"}],
  "read":{"hidden":false,"followLinks":false,"encoding":"UTF-8","maxBadRecords":0,"maxRecordBytes":67108864},
  "output":{"directory":"file:///out/","overwrite":false,"allowEmpty":false,"compression":"NONE"},
  "parallelism":{"noSplit":false},"policy":{"attempts":4,"taskTimeout":"PT10M","priority":0}}',
'{"stages":[{"name":"map","tasks":1,"reads":[]},{"name":"reduce","tasks":1,"reads":[1]}],"sideEffects":false,
  "hadoopNames":false,"inputFiles":8,"inputBytes":48648,"notes":[]}');

insert into task (job_id, stage, task, state, version, content) values ('j1', 0, 0, 'COMPLETED', 1,
'{"jobId":"j1","stage":0,"task":0,"state":"COMPLETED","version":1,
  "spent":{"failures":0,"losses":0,"lossesAlone":0,"recomputes":0,"backups":0},"winner":1,
  "output":{"location":"file:///storage/jobs/plan","bytes":1547,"checksum":7,"records":19,"counters":{},"skipped":[]},
  "runMillis":125}');

insert into attempt (job_id, stage, task, version, live, irregular, has_log, content)
values ('j1', 1, 0, 1, true, false, false,
'{"id":{"jobId":"j1","stage":1,"task":0,"version":1},"state":"QUEUED","retry":false,"backup":false,"alone":false,
  "queuedAt":"2026-03-01T12:00:00.560Z","outputRecords":0,"outputBytes":0}');
