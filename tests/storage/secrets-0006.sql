BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0006');
CREATE TABLE buffered (
	"row" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	run_row INTEGER NOT NULL, 
	memory_row INTEGER, 
	draft JSON NOT NULL, 
	CONSTRAINT fk_buffered_run_row FOREIGN KEY(run_row) REFERENCES runs ("row") ON DELETE CASCADE, 
	CONSTRAINT fk_buffered_memory_row FOREIGN KEY(memory_row) REFERENCES memories ("row") ON DELETE CASCADE
);
CREATE TABLE changes (
	project_id TEXT NOT NULL, 
	number BIGINT NOT NULL, 
	kind TEXT NOT NULL, 
	partition_row BIGINT, 
	ids JSON NOT NULL, 
	created_at BIGINT NOT NULL, 
	user_ref TEXT, 
	conversation_row BIGINT, 
	api_key_id TEXT, 
	CONSTRAINT pk_changes PRIMARY KEY (project_id, number), 
	CONSTRAINT fk_changes_project_id FOREIGN KEY(project_id) REFERENCES projects (id)
)
 WITHOUT ROWID

;
INSERT INTO "changes" VALUES('b55abe4c-a373-4ac5-8a26-f47e213b4261',1,'messages.appended',1,'[1,2,3,4]',1772323200000000,'12318e2e82d3a2c1e6f5b639',1,NULL);
INSERT INTO "changes" VALUES('b55abe4c-a373-4ac5-8a26-f47e213b4261',2,'messages.appended',1,'[1,2,3]',1772323200000000,'12318e2e82d3a2c1e6f5b639',2,NULL);
INSERT INTO "changes" VALUES('b55abe4c-a373-4ac5-8a26-f47e213b4261',3,'memories.created',2,'["bb188ee9-24f1-4e5b-9b45-27ffbdd32af0"]',1772323200000000,'12318e2e82d3a2c1e6f5b639',NULL,NULL);
INSERT INTO "changes" VALUES('b55abe4c-a373-4ac5-8a26-f47e213b4261',4,'messages.appended',1,'[1,2,3]',1772323200000000,'12318e2e82d3a2c1e6f5b639',3,NULL);
INSERT INTO "changes" VALUES('b55abe4c-a373-4ac5-8a26-f47e213b4261',5,'memories.created',2,'["22c37ab5-dc04-4677-a8bf-2d1b92ba292d","7edeb0b8-8d2e-496a-a9c3-0fd1c08c220b"]',1772323200000000,'12318e2e82d3a2c1e6f5b639',NULL,NULL);
INSERT INTO "changes" VALUES('b55abe4c-a373-4ac5-8a26-f47e213b4261',6,'memories.deleted',2,'["22c37ab5-dc04-4677-a8bf-2d1b92ba292d"]',1772323200000000,'12318e2e82d3a2c1e6f5b639',NULL,NULL);
INSERT INTO "changes" VALUES('b55abe4c-a373-4ac5-8a26-f47e213b4261',7,'message.erased',1,'[1]',1772323200000000,'12318e2e82d3a2c1e6f5b639',3,NULL);
INSERT INTO "changes" VALUES('b55abe4c-a373-4ac5-8a26-f47e213b4261',8,'group.changed',NULL,'["407d22e5-2cf8-4116-b715-2fba5e1df005"]',1772323200000000,NULL,NULL,NULL);
INSERT INTO "changes" VALUES('b55abe4c-a373-4ac5-8a26-f47e213b4261',9,'messages.appended',1,'[1,2,3]',1772323200000000,'12318e2e82d3a2c1e6f5b639',4,NULL);
INSERT INTO "changes" VALUES('b55abe4c-a373-4ac5-8a26-f47e213b4261',10,'memories.created',3,'["d00dd8f5-d107-4bd1-8ef0-2c65e9e1505c","31397c81-922e-4189-8bab-95abf3bc61fb","58415927-7e6b-529a-9381-96d25119f61f"]',1772323200000000,'12318e2e82d3a2c1e6f5b639',NULL,NULL);
INSERT INTO "changes" VALUES('b55abe4c-a373-4ac5-8a26-f47e213b4261',11,'memories.deleted',3,'["d00dd8f5-d107-4bd1-8ef0-2c65e9e1505c"]',1772323200000000,'12318e2e82d3a2c1e6f5b639',NULL,NULL);
INSERT INTO "changes" VALUES('b55abe4c-a373-4ac5-8a26-f47e213b4261',12,'memories.created',6,'["27ea9777-cc2f-441e-a62f-ae477c0facf9","478328e3-db4c-49c3-932d-28bb6e5db018"]',1772323200000000,'f2701ea7cb1436b37ad7b54a',NULL,NULL);
CREATE TABLE conversations (
	"row" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	partition_row INTEGER NOT NULL, 
	conversation_id TEXT NOT NULL, 
	last_sequence BIGINT NOT NULL, 
	created_at BIGINT NOT NULL, 
	updated_at BIGINT NOT NULL, 
	metadata JSON NOT NULL, 
	CONSTRAINT uq_conversations_partition_row_conversation_id UNIQUE (partition_row, conversation_id), 
	CONSTRAINT fk_conversations_partition_row FOREIGN KEY(partition_row) REFERENCES partitions ("row") ON DELETE CASCADE
);
INSERT INTO "conversations" VALUES(1,1,'wifi',4,1772323200000000,1772323200000000,'{}');
INSERT INTO "conversations" VALUES(2,1,'home',3,1772323200000000,1772323200000000,'{}');
INSERT INTO "conversations" VALUES(3,1,'food',3,1772323200000000,1772323200000000,'{}');
INSERT INTO "conversations" VALUES(4,1,'health',3,1772323200000000,1772323200000000,'{}');
CREATE TABLE documents (
	"row" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	partition_row INTEGER NOT NULL, 
	topic TEXT NOT NULL, 
	properties JSON NOT NULL, 
	scope TEXT NOT NULL, 
	name TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	chunks INTEGER NOT NULL, 
	speaker_row INTEGER NOT NULL, 
	conversation_id TEXT, 
	message_id TEXT, 
	created_at BIGINT NOT NULL, 
	updated_at BIGINT NOT NULL, 
	format TEXT NOT NULL, 
	tags JSON NOT NULL, 
	metadata JSON NOT NULL, 
	content TEXT NOT NULL, 
	CONSTRAINT uq_documents_partition_row_scope_name UNIQUE (partition_row, scope, name), 
	CONSTRAINT fk_documents_partition_row FOREIGN KEY(partition_row) REFERENCES partitions ("row") ON DELETE CASCADE, 
	CONSTRAINT fk_documents_speaker_row FOREIGN KEY(speaker_row) REFERENCES partitions ("row") ON DELETE CASCADE
);
INSERT INTO "documents" VALUES(1,6,'UserKnowledge','{}','850e2b2f7f5492574a8447f3407c4849','logins.csv',1,2,6,NULL,NULL,1772323200000000,1772323200000000,'text','[]','{}','site,user,password
shop0.example,cy0,Qw0x!zq
shop1.example,cy1,Qw1x!zq
shop2.example,cy2,Qw2x!zq
shop3.example,cy3,Qw3x!zq
shop4.example,cy4,Qw4x!zq
shop5.example,cy5,Qw5x!zq
shop6.example,cy6,Qw6x!zq
shop7.example,cy7,Qw7x!zq
shop8.example,cy8,Qw8x!zq
shop9.example,cy9,Qw9x!zq
shop10.example,cy10,Qw10x!zq
shop11.example,cy11,Qw11x!zq
shop12.example,cy12,Qw12x!zq
shop13.example,cy13,Qw13x!zq
shop14.example,cy14,Qw14x!zq
shop15.example,cy15,Qw15x!zq
shop16.example,cy16,Qw16x!zq
shop17.example,cy17,Qw17x!zq
shop18.example,cy18,Qw18x!zq
shop19.example,cy19,Qw19x!zq
shop20.example,cy20,Qw20x!zq
shop21.example,cy21,Qw21x!zq
shop22.example,cy22,Qw22x!zq
shop23.example,cy23,Qw23x!zq
shop24.example,cy24,Qw24x!zq
shop25.example,cy25,Qw25x!zq
shop26.example,cy26,Qw26x!zq
shop27.example,cy27,Qw27x!zq
shop28.example,cy28,Qw28x!zq
shop29.example,cy29,Qw29x!zq
shop30.example,cy30,Qw30x!zq
shop31.example,cy31,Qw31x!zq
');
CREATE TABLE earlier_versions (
	"row" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	memory_row INTEGER NOT NULL, 
	updated_at BIGINT NOT NULL, 
	version INTEGER NOT NULL, 
	text_version INTEGER NOT NULL, 
	builds_on INTEGER, 
	valid_from BIGINT NOT NULL, 
	said_at BIGINT NOT NULL, 
	heard_at BIGINT NOT NULL, 
	importance DOUBLE NOT NULL, 
	pinned BOOLEAN NOT NULL, 
	archived BOOLEAN NOT NULL, 
	event_time BIGINT, 
	utc_offset INTEGER, 
	expires_at BIGINT, 
	tags JSON NOT NULL, 
	metadata JSON NOT NULL, 
	content TEXT NOT NULL, 
	edit JSON, 
	terms BLOB, 
	vectors BLOB, 
	CONSTRAINT uq_earlier_versions_memory_row_version UNIQUE (memory_row, version), 
	CONSTRAINT fk_earlier_versions_memory_row FOREIGN KEY(memory_row) REFERENCES memories ("row") ON DELETE CASCADE
);
CREATE TABLE feeds (
	flush_row INTEGER NOT NULL, 
	feeder_row INTEGER NOT NULL, 
	CONSTRAINT pk_feeds PRIMARY KEY (flush_row, feeder_row), 
	CONSTRAINT fk_feeds_flush_row FOREIGN KEY(flush_row) REFERENCES runs ("row") ON DELETE CASCADE, 
	CONSTRAINT fk_feeds_feeder_row FOREIGN KEY(feeder_row) REFERENCES runs ("row") ON DELETE CASCADE
);
CREATE TABLE field_sources (
	"row" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	memory_row INTEGER NOT NULL, 
	speaker_row INTEGER NOT NULL, 
	conversation_id TEXT, 
	message_id TEXT, 
	digests JSON NOT NULL, 
	CONSTRAINT fk_field_sources_memory_row FOREIGN KEY(memory_row) REFERENCES memories ("row") ON DELETE CASCADE, 
	CONSTRAINT fk_field_sources_speaker_row FOREIGN KEY(speaker_row) REFERENCES partitions ("row") ON DELETE CASCADE
);
CREATE TABLE groups (
	id TEXT NOT NULL, 
	project_id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	topics JSON NOT NULL, 
	pipeline JSON NOT NULL, 
	CONSTRAINT pk_groups PRIMARY KEY (id), 
	CONSTRAINT uq_groups_project_id_name UNIQUE (project_id, name), 
	CONSTRAINT fk_groups_project_id FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "groups" VALUES('9006e845-31ad-41c6-81d5-d11fd1f1cd3c','b55abe4c-a373-4ac5-8a26-f47e213b4261','default','[{"topic_name":"UserKnowledge","description":"What concerns the user personally: details, relationships, preferences, things done or planned.","scoping":{"user_scoped":true,"scope_properties":[]},"is_bounded":false}]','{"steps":[{"id":"text","type":"ExtractFromString","config":{},"next":["merge"]},{"id":"chat","type":"ExtractFromConversation","config":{},"next":["merge"]},{"id":"facts","type":"ExtractFromPreExtracted","config":{},"next":["merge"]},{"id":"merge","type":"TransformWithContext","config":{},"next":["save"]},{"id":"save","type":"Commit","config":{},"next":[]}]}');
INSERT INTO "groups" VALUES('407d22e5-2cf8-4116-b715-2fba5e1df005','b55abe4c-a373-4ac5-8a26-f47e213b4261','chats','[{"topic_name":"UserKnowledge","description":"What concerns the user personally: details, relationships, preferences, things done or planned.","scoping":{"user_scoped":true,"scope_properties":[]},"is_bounded":false},{"topic_name":"ConversationSummary","description":"A summary of the conversation so far: what was asked, said and decided, and what is still open.","scoping":{"user_scoped":true,"scope_properties":["conversation_id"]},"is_bounded":true}]','{"steps":[{"id":"text","type":"ExtractFromString","config":{},"next":["merge"]},{"id":"chat","type":"ExtractFromConversation","config":{},"next":["merge"]},{"id":"facts","type":"ExtractFromPreExtracted","config":{},"next":["merge"]},{"id":"merge","type":"TransformWithContext","config":{},"next":["save"]},{"id":"save","type":"Commit","config":{},"next":[]}]}');
CREATE TABLE idempotency (
	key_hash TEXT NOT NULL, 
	request_hash TEXT NOT NULL, 
	outcome JSON NOT NULL, 
	created_at BIGINT NOT NULL, 
	CONSTRAINT pk_idempotency PRIMARY KEY (key_hash)
);
INSERT INTO "idempotency" VALUES('4b64d653da2943d52e06d6a6f94791dc','ae52400b407d61afa7da9f2f0a7e43cb','{"messages":[1,2,3,4],"run":null}',1772323200000000);
INSERT INTO "idempotency" VALUES('83b9895a87aa240321011b54edec85f7','f50c4a65f30f4a7334f90f0933adca74','{"messages":[5,6,7],"run":1}',1772323200000000);
INSERT INTO "idempotency" VALUES('7d998f45788e0202e378bed9974c4e6e','aff526c36aa5b6f9e7236b4bcbf7223c','{"messages":[8,9,10],"run":2}',1772323200000000);
INSERT INTO "idempotency" VALUES('95a38bd75b4f4de71f001212b323fd43','e5dcef2302b71bec2bc3d2f288338d0e','{"memories":1,"revised":0,"conversations":0,"messages":1,"documents":0,"runs":1,"buffered":0,"rebuilds":[]}',1772323200000000);
INSERT INTO "idempotency" VALUES('89c592eeaba7682b1fc5781192ece284','2420bfdcd26921531237f23fbffa02bf','"407d22e5-2cf8-4116-b715-2fba5e1df005"',1772323200000000);
INSERT INTO "idempotency" VALUES('e8be32e5dd954e2e32bc576cd926471b','29205f183ec244355901e2f73ac3e88e','{"messages":[11,12,13],"run":3}',1772323200000000);
INSERT INTO "idempotency" VALUES('995a149139f982781af7372a73647b3f','27148ee76d350fc42c3863f442a0b002','null',1772323200000000);
INSERT INTO "idempotency" VALUES('6e36536a96c3f7cc12ca31aec0df6dd2','b1f2c1b0b6863ed0b6881d3b2eb62cd2',4,1772323200000000);
INSERT INTO "idempotency" VALUES('bdb1c72b0c93e64bb6c42f2abaafcda6','81e4f8d5e063ac8b245ee929bf2e0aaf','[1,{"version":1,"chunks":2,"embedded":2}]',1772323200000000);
CREATE TABLE ingredients (
	"row" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	memory_row INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	recipe TEXT, 
	own_row INTEGER, 
	draft JSON NOT NULL, 
	CONSTRAINT fk_ingredients_memory_row FOREIGN KEY(memory_row) REFERENCES memories ("row") ON DELETE CASCADE, 
	CONSTRAINT fk_ingredients_own_row FOREIGN KEY(own_row) REFERENCES memories ("row") ON DELETE CASCADE
);
INSERT INTO "ingredients" VALUES(1,1,1,NULL,NULL,'{"content":"In reply to \"Where do you live?\": Oslo","topic":"UserKnowledge","when":["2026-01-02T00:00:00Z","2026-03-01T00:00:00Z"],"event_time":"2026-01-02T00:00:00Z","origins":[[2,"ce76940e-53b5-440f-aa60-6ccd69b3bf96","home","1",null,"2026-01-02T00:00:00+00:00",1],[2,"ce76940e-53b5-440f-aa60-6ccd69b3bf96","home","2",null,"2026-01-02T00:00:00+00:00",2]],"is_whole":false,"parts":[],"recipe":null,"archives":[],"pinned":false,"archived":false,"expires_at":null,"valid_from":null,"memory_row":null,"needs_plan":false}');
INSERT INTO "ingredients" VALUES(2,6,1,NULL,NULL,'{"content":"I have severe asthma.","topic":"ConversationSummary","when":["2026-01-04T00:00:00Z","2026-03-01T00:00:00Z"],"event_time":"2026-01-04T00:00:00Z","origins":[[3,"bb1b8352-6c51-4789-9f85-6cbf31b7fb25","health","0",null,"2026-01-04T00:00:00+00:00",0]],"is_whole":true,"parts":[],"recipe":null,"archives":[],"pinned":false,"archived":false,"expires_at":null,"valid_from":null,"memory_row":null,"needs_plan":false}');
INSERT INTO "ingredients" VALUES(3,6,1,NULL,NULL,'{"content":"I work as a nurse.","topic":"ConversationSummary","when":["2026-01-04T00:00:00Z","2026-03-01T00:00:00Z"],"event_time":"2026-01-04T00:00:00Z","origins":[[3,"bb1b8352-6c51-4789-9f85-6cbf31b7fb25","health","2",null,"2026-01-04T00:00:00+00:00",2]],"is_whole":true,"parts":[],"recipe":null,"archives":[],"pinned":false,"archived":false,"expires_at":null,"valid_from":null,"memory_row":null,"needs_plan":false}');
CREATE TABLE keys (
	id TEXT NOT NULL, 
	hash TEXT NOT NULL, 
	project_id TEXT NOT NULL, 
	name TEXT, 
	user_id TEXT, 
	is_read_only BOOLEAN NOT NULL, 
	created_at BIGINT NOT NULL, 
	revoked_at BIGINT, 
	CONSTRAINT pk_keys PRIMARY KEY (id), 
	CONSTRAINT uq_keys_hash UNIQUE (hash), 
	CONSTRAINT fk_keys_project_id FOREIGN KEY(project_id) REFERENCES projects (id)
);
CREATE TABLE memories (
	"row" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	partition_row INTEGER NOT NULL, 
	topic TEXT NOT NULL, 
	properties JSON NOT NULL, 
	scope TEXT NOT NULL, 
	"key" TEXT, 
	fingerprint TEXT NOT NULL, 
	happened_at BIGINT NOT NULL, 
	uses BIGINT NOT NULL, 
	used_at BIGINT, 
	document_row BIGINT, 
	position INTEGER, 
	citation JSON, 
	created_at BIGINT NOT NULL, 
	updated_at BIGINT NOT NULL, 
	version INTEGER NOT NULL, 
	text_version INTEGER NOT NULL, 
	builds_on INTEGER, 
	valid_from BIGINT NOT NULL, 
	said_at BIGINT NOT NULL, 
	heard_at BIGINT NOT NULL, 
	importance DOUBLE NOT NULL, 
	pinned BOOLEAN NOT NULL, 
	archived BOOLEAN NOT NULL, 
	event_time BIGINT, 
	utc_offset INTEGER, 
	expires_at BIGINT, 
	tags JSON NOT NULL, 
	metadata JSON NOT NULL, 
	content TEXT NOT NULL, 
	edit JSON, 
	stamp BIGINT NOT NULL, 
	terms BLOB NOT NULL, 
	vectors BLOB, 
	CONSTRAINT uq_memories_partition_row_scope_key UNIQUE (partition_row, scope, "key"), 
	CONSTRAINT uq_memories_id UNIQUE (id), 
	CONSTRAINT fk_memories_partition_row FOREIGN KEY(partition_row) REFERENCES partitions ("row") ON DELETE CASCADE
);
INSERT INTO "memories" VALUES(1,'bb188ee9-24f1-4e5b-9b45-27ffbdd32af0',2,'UserKnowledge','{}','850e2b2f7f5492574a8447f3407c4849',NULL,'3c3d104eb46d2388680d112a63997545',1767312000000000,0,NULL,NULL,NULL,NULL,1772323200000000,1772323200000000,1,1,NULL,1767312000000000,1767312000000000,1772323200000000,0.5,0,0,1767312000000000,NULL,NULL,'[]','{}','In reply to "Where do you live?": Oslo',NULL,1,X'3FBA098E1568927A7F82E9F7853D32FD410D4C0AA8DA53F07243165BABE6547A654BC5D604841F543DE52485756E763F8741A276BDD1D220E364775DD3AA1E70',NULL);
INSERT INTO "memories" VALUES(3,'7edeb0b8-8d2e-496a-a9c3-0fd1c08c220b',2,'UserKnowledge','{}','850e2b2f7f5492574a8447f3407c4849',NULL,'a6570243ee8b4428edfcfd97d9cf9f78',1767398400000000,0,NULL,NULL,NULL,NULL,1772323200000000,1772323200000000,1,1,NULL,1767398400000000,1767398400000000,1772323200000000,0.5,0,0,1767398400000000,NULL,NULL,'[]','{}','I bake bread.',NULL,2,X'D4D1793C8C88673C6FEA997F620D8B5E67582BC9A3DF7629',NULL);
INSERT INTO "memories" VALUES(5,'31397c81-922e-4189-8bab-95abf3bc61fb',3,'UserKnowledge','{}','850e2b2f7f5492574a8447f3407c4849',NULL,'824f8ce96afdc87541b4cd9a8d6cd264',1767484800000000,0,NULL,NULL,NULL,NULL,1772323200000000,1772323200000000,1,1,NULL,1767484800000000,1767484800000000,1772323200000000,0.5,0,0,1767484800000000,NULL,NULL,'[]','{}','I work as a nurse.',NULL,1,X'D4D1793C8C88673CB4C496750066F455983C48DCA5E42EBB40F89E395B66422F47E987DD5B674633',NULL);
INSERT INTO "memories" VALUES(6,'58415927-7e6b-529a-9381-96d25119f61f',3,'ConversationSummary','{"conversation_id":"health"}','dd462361125d82ac39b31aff1552f05b',NULL,'92f6cbe1b6e716c452b621779b288d2d',1772323200000000,0,NULL,NULL,NULL,NULL,1772323200000000,1772323200000000,1,1,NULL,1767484800000000,1767484800000000,1772323200000000,0.5,0,0,NULL,NULL,NULL,'[]','{}','I have severe asthma.
I work as a nurse.',NULL,1,X'D4D1793C8C88673C55E326FCD2F281AECFBC812450A01B5C805B9E6FB910A35DD4D1793C8C88673CB4C496750066F455983C48DCA5E42EBB40F89E395B66422F47E987DD5B674633',NULL);
INSERT INTO "memories" VALUES(7,'27ea9777-cc2f-441e-a62f-ae477c0facf9',6,'UserKnowledge','{}','850e2b2f7f5492574a8447f3407c4849',NULL,'2768495de9089d09169e5bf0f103a5d2',1772323200000000,0,NULL,1,0,'{"name":"logins.csv","section":[]}',1772323200000000,1772323200000000,1,1,NULL,1772323200000000,1772323200000000,1772323200000000,0.5,0,0,NULL,NULL,NULL,'[]','{}','site,user,password
shop0.example,cy0,Qw0x!zq
shop1.example,cy1,Qw1x!zq
shop2.example,cy2,Qw2x!zq
shop3.example,cy3,Qw3x!zq
shop4.example,cy4,Qw4x!zq
shop5.example,cy5,Qw5x!zq
shop6.example,cy6,Qw6x!zq
shop7.example,cy7,Qw7x!zq
shop8.example,cy8,Qw8x!zq
shop9.example,cy9,Qw9x!zq
shop10.example,cy10,Qw10x!zq
shop11.example,cy11,Qw11x!zq',NULL,1,X'DC38201B1EF530EFAFDF5C9A7BD48D63A316E5094F5222F5F050C435A7684CBE542C46701C3C3706842B7D9D43CDDF75AC9C3AE4ECE9E50F84901F246D6E8140842B7D9D43CDDF759487C2D4CE47E994842B7D9D43CDDF754ADF4367F96E584FA8AD2CD17D087CBA994F77C779A94C3E542C46701C3C3706F6FC42039FBA3776AC9C3AE4ECE9E50F84901F246D6E8140F6FC42039FBA37769487C2D4CE47E994F6FC42039FBA37764ADF4367F96E584FEDC9A8EFB149CB09994F77C779A94C3E542C46701C3C37061BF41EF6FD6F6F6CAC9C3AE4ECE9E50F84901F246D6E81401BF41EF6FD6F6F6C9487C2D4CE47E9941BF41EF6FD6F6F6C4ADF4367F96E584F7EAD78EFBA5AE671994F77C779A94C3E542C46701C3C37069E251905A6D98E01AC9C3AE4ECE9E50F84901F246D6E81409E251905A6D98E019487C2D4CE47E9949E251905A6D98E014ADF4367F96E584F2DC5912CA5B2CBDB994F77C779A94C3E542C46701C3C3706711D7B067F3018B6AC9C3AE4ECE9E50F84901F246D6E8140711D7B067F3018B69487C2D4CE47E994711D7B067F3018B64ADF4367F96E584FCD6FDA42B5DDC39B994F77C779A94C3E542C46701C3C37068B54089FEE8D99A0AC9C3AE4ECE9E50F84901F246D6E81408B54089FEE8D99A09487C2D4CE47E9948B54089FEE8D99A04ADF4367F96E584F29D09AFB59DEA715994F77C779A94C3E542C46701C3C37061B3D182DF7F1004CAC9C3AE4ECE9E50F84901F246D6E81401B3D182DF7F1004C9487C2D4CE47E9941B3D182DF7F1004C4ADF4367F96E584FD2B217B86F332006994F77C779A94C3E542C46701C3C3706E75017CACE788F82AC9C3AE4ECE9E50F84901F246D6E8140E75017CACE788F829487C2D4CE47E994E75017CACE788F824ADF4367F96E584F9E6D3166A4E2D86A994F77C779A94C3E542C46701C3C3706A3382767CBD236FAAC9C3AE4ECE9E50F84901F246D6E8140A3382767CBD236FA9487C2D4CE47E994A3382767CBD236FA4ADF4367F96E584F4E893612417AE2AD994F77C779A94C3E542C46701C3C37068EBA7FDDFA15F905AC9C3AE4ECE9E50F84901F246D6E81408EBA7FDDFA15F9059487C2D4CE47E9948EBA7FDDFA15F9054ADF4367F96E584FD851AAB38FDDEFCA994F77C779A94C3E542C46701C3C3706F6B3B5289E2CCD94AC9C3AE4ECE9E50F84901F246D6E8140F6B3B5289E2CCD949487C2D4CE47E994F6B3B5289E2CCD944ADF4367F96E584FEDA042DA478C3CB0994F77C779A94C3E542C46701C3C3706D9614B235DE46AB6AC9C3AE4ECE9E50F84901F246D6E8140D9614B235DE46AB69487C2D4CE47E994D9614B235DE46AB64ADF4367F96E584FB6F54557E7EF9EEE994F77C779A94C3E2271AAC90B9A450E',NULL);
INSERT INTO "memories" VALUES(8,'478328e3-db4c-49c3-932d-28bb6e5db018',6,'UserKnowledge','{}','850e2b2f7f5492574a8447f3407c4849',NULL,'f5a16ae1955b3d718b6d77aa71ffb492',1772323200000000,0,NULL,1,1,'{"name":"logins.csv","section":[]}',1772323200000000,1772323200000000,1,1,NULL,1772323200000000,1772323200000000,1772323200000000,0.5,0,0,NULL,NULL,NULL,'[]','{}','shop12.example,cy12,Qw12x!zq
shop13.example,cy13,Qw13x!zq
shop14.example,cy14,Qw14x!zq
shop15.example,cy15,Qw15x!zq
shop16.example,cy16,Qw16x!zq
shop17.example,cy17,Qw17x!zq
shop18.example,cy18,Qw18x!zq
shop19.example,cy19,Qw19x!zq
shop20.example,cy20,Qw20x!zq
shop21.example,cy21,Qw21x!zq
shop22.example,cy22,Qw22x!zq
shop23.example,cy23,Qw23x!zq
shop24.example,cy24,Qw24x!zq
shop25.example,cy25,Qw25x!zq
shop26.example,cy26,Qw26x!zq
shop27.example,cy27,Qw27x!zq
shop28.example,cy28,Qw28x!zq
shop29.example,cy29,Qw29x!zq
shop30.example,cy30,Qw30x!zq
shop31.example,cy31,Qw31x!zq',NULL,1,X'542C46701C3C37066B7A09E188C630E3AC9C3AE4ECE9E50F84901F246D6E81406B7A09E188C630E39487C2D4CE47E9946B7A09E188C630E34ADF4367F96E584F158C4214364578E6994F77C779A94C3E542C46701C3C3706A93B64973CFC8897AC9C3AE4ECE9E50F84901F246D6E8140A93B64973CFC88979487C2D4CE47E994A93B64973CFC88974ADF4367F96E584FE70A6FFC5CC86826994F77C779A94C3E542C46701C3C37065110ADC459F44B27AC9C3AE4ECE9E50F84901F246D6E81405110ADC459F44B279487C2D4CE47E9945110ADC459F44B274ADF4367F96E584F4DDD8ADB48BE0360994F77C779A94C3E542C46701C3C3706F7A4E0A0CCB07AE3AC9C3AE4ECE9E50F84901F246D6E8140F7A4E0A0CCB07AE39487C2D4CE47E994F7A4E0A0CCB07AE34ADF4367F96E584FC1CCB1DCB74D4FE6994F77C779A94C3E542C46701C3C3706750F013235BBEF06AC9C3AE4ECE9E50F84901F246D6E8140750F013235BBEF069487C2D4CE47E994750F013235BBEF064ADF4367F96E584F6C06B177D0BC5852994F77C779A94C3E542C46701C3C370620398D138E4D7BB4AC9C3AE4ECE9E50F84901F246D6E814020398D138E4D7BB49487C2D4CE47E99420398D138E4D7BB44ADF4367F96E584F228005C92813E3F0994F77C779A94C3E542C46701C3C3706182D7CBAC174658FAC9C3AE4ECE9E50F84901F246D6E8140182D7CBAC174658F9487C2D4CE47E994182D7CBAC174658F4ADF4367F96E584F74522A5B6E83B317994F77C779A94C3E542C46701C3C3706A0664DF1315A8ABAAC9C3AE4ECE9E50F84901F246D6E8140A0664DF1315A8ABA9487C2D4CE47E994A0664DF1315A8ABA4ADF4367F96E584FCDD69CD52195060B994F77C779A94C3E542C46701C3C37066A5055C1C2BE12F8AC9C3AE4ECE9E50F84901F246D6E81406A5055C1C2BE12F89487C2D4CE47E9946A5055C1C2BE12F84ADF4367F96E584FFDDA22610C7A53B3994F77C779A94C3E542C46701C3C3706B9167F78D8CF8E19AC9C3AE4ECE9E50F84901F246D6E8140B9167F78D8CF8E199487C2D4CE47E994B9167F78D8CF8E194ADF4367F96E584FDFB6CCC383D8D852994F77C779A94C3E542C46701C3C370655026919B0714FACAC9C3AE4ECE9E50F84901F246D6E814055026919B0714FAC9487C2D4CE47E99455026919B0714FAC4ADF4367F96E584FD599A41F135411E3994F77C779A94C3E542C46701C3C370626808910ED0DA6E0AC9C3AE4ECE9E50F84901F246D6E814026808910ED0DA6E09487C2D4CE47E99426808910ED0DA6E04ADF4367F96E584FFD37FFAA7FF3BE77994F77C779A94C3E542C46701C3C3706FB8F1B8EF77A85E9AC9C3AE4ECE9E50F84901F246D6E8140FB8F1B8EF77A85E99487C2D4CE47E994FB8F1B8EF77A85E94ADF4367F96E584F2FFF7F58572D910A994F77C779A94C3E542C46701C3C3706601DDB15DB807B23AC9C3AE4ECE9E50F84901F246D6E8140601DDB15DB807B239487C2D4CE47E994601DDB15DB807B234ADF4367F96E584F36077E5238FF9EE4994F77C779A94C3E542C46701C3C370671B7307E6FA5FE57AC9C3AE4ECE9E50F84901F246D6E814071B7307E6FA5FE579487C2D4CE47E99471B7307E6FA5FE574ADF4367F96E584F2E00126D69FF17E8994F77C779A94C3E542C46701C3C3706A972C0455FE1B1B2AC9C3AE4ECE9E50F84901F246D6E8140A972C0455FE1B1B29487C2D4CE47E994A972C0455FE1B1B24ADF4367F96E584FF04CFEA7269A9B76994F77C779A94C3E542C46701C3C3706695909BB0816B3C8AC9C3AE4ECE9E50F84901F246D6E8140695909BB0816B3C89487C2D4CE47E994695909BB0816B3C84ADF4367F96E584FB2CFDC14C6B67460994F77C779A94C3E542C46701C3C370608AE625D151B8DD1AC9C3AE4ECE9E50F84901F246D6E814008AE625D151B8DD19487C2D4CE47E99408AE625D151B8DD14ADF4367F96E584FDB6C636E028DE23E994F77C779A94C3E542C46701C3C370698736A31CD475B24AC9C3AE4ECE9E50F84901F246D6E814098736A31CD475B249487C2D4CE47E99498736A31CD475B244ADF4367F96E584FDC491FBFCAC82382994F77C779A94C3E542C46701C3C3706C2F33691CCCA148BAC9C3AE4ECE9E50F84901F246D6E8140C2F33691CCCA148B9487C2D4CE47E994C2F33691CCCA148B4ADF4367F96E584F20F33FCA10AAC8BD994F77C779A94C3E2271AAC90B9A450E',NULL);
CREATE TABLE messages (
	"row" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	partition_row INTEGER NOT NULL, 
	conversation_row INTEGER NOT NULL, 
	sequence BIGINT NOT NULL, 
	id TEXT NOT NULL, 
	run_id TEXT, 
	body JSON NOT NULL, 
	scope JSON, 
	stamp BIGINT NOT NULL, 
	terms BLOB NOT NULL, 
	vectors BLOB, 
	CONSTRAINT uq_messages_conversation_row_sequence UNIQUE (conversation_row, sequence), 
	CONSTRAINT uq_messages_conversation_row_id UNIQUE (conversation_row, id), 
	CONSTRAINT fk_messages_partition_row FOREIGN KEY(partition_row) REFERENCES partitions ("row") ON DELETE CASCADE, 
	CONSTRAINT fk_messages_conversation_row FOREIGN KEY(conversation_row) REFERENCES conversations ("row") ON DELETE CASCADE
);
INSERT INTO "messages" VALUES(1,1,1,1,'0',NULL,'{"created_at":"2026-01-01T00:00:00Z","role":"user","content":"My wifi password is Zebra!9921x"}',NULL,1,X'2D3027FB97D39A1B0C8317511BB2924AA316E5094F5222F51AEF47BE295DC2D2EAE8DB1B2531D310FD3CD594D93B0F574ADF4367F96E584F28CE8C341A65A374',NULL);
INSERT INTO "messages" VALUES(2,1,1,2,'1',NULL,'{"created_at":"2026-01-01T00:00:00Z","role":"assistant","content":"What''s your door PIN?"}',NULL,1,X'81CC1630B93C739FA2A80A15AD93C3610CC40F55E521189180D4B27E1582D58E',NULL);
INSERT INTO "messages" VALUES(3,1,1,3,'2',NULL,'{"created_at":"2026-01-01T00:00:00Z","role":"user","content":"4821"}',NULL,1,X'5D03179D8CA6A7D1',NULL);
INSERT INTO "messages" VALUES(4,1,1,4,'3',NULL,'{"created_at":"2026-01-01T00:00:00Z","role":"assistant","content":"Then type Zebra!9921x to join."}',NULL,1,X'50B847E13C7AC3722CEFF33FACA25E2CEAE8DB1B2531D310FD3CD594D93B0F574ADF4367F96E584F28CE8C341A65A374410D4C0AA8DA53F034B65FD1395DE350',NULL);
INSERT INTO "messages" VALUES(5,1,2,1,'0','ce76940e-53b5-440f-aa60-6ccd69b3bf96','{"created_at":"2026-01-02T00:00:00Z","role":"user","content":"Hello"}','{"group":"default","properties":{}}',2,X'A7B6EDA801E5347D',NULL);
INSERT INTO "messages" VALUES(6,1,2,2,'1','ce76940e-53b5-440f-aa60-6ccd69b3bf96','{"created_at":"2026-01-02T00:00:00Z","role":"assistant","content":"Where do you live?"}','{"group":"default","properties":{}}',2,X'7243165BABE6547A654BC5D604841F543DE52485756E763F8741A276BDD1D220',NULL);
INSERT INTO "messages" VALUES(7,1,2,3,'2','ce76940e-53b5-440f-aa60-6ccd69b3bf96','{"created_at":"2026-01-02T00:00:00Z","role":"user","content":"Oslo"}','{"group":"default","properties":{}}',2,X'E364775DD3AA1E70',NULL);
INSERT INTO "messages" VALUES(9,1,3,2,'1','d52109f3-28ca-4a93-824d-ddb343dac635','{"created_at":"2026-01-03T00:00:00Z","role":"assistant","content":"Noted, you''re allergic to peanuts."}','{"group":"default","properties":{}}',3,X'FF5D5F4BC7DBAE9F3DE52485756E763F4DF3EAED233D46B8410D4C0AA8DA53F01C655557AD54B516',NULL);
INSERT INTO "messages" VALUES(10,1,3,3,'2','d52109f3-28ca-4a93-824d-ddb343dac635','{"created_at":"2026-01-03T00:00:00Z","role":"user","content":"I bake bread."}','{"group":"default","properties":{}}',3,X'D4D1793C8C88673C6FEA997F620D8B5E67582BC9A3DF7629',NULL);
INSERT INTO "messages" VALUES(11,1,4,1,'0','bb1b8352-6c51-4789-9f85-6cbf31b7fb25','{"created_at":"2026-01-04T00:00:00Z","role":"user","content":"I have severe asthma."}','{"group":"chats","properties":{}}',5,X'D4D1793C8C88673C55E326FCD2F281AECFBC812450A01B5C805B9E6FB910A35D',NULL);
INSERT INTO "messages" VALUES(12,1,4,2,'1','bb1b8352-6c51-4789-9f85-6cbf31b7fb25','{"created_at":"2026-01-04T00:00:00Z","role":"assistant","content":"I see."}','{"group":"chats","properties":{}}',5,X'D4D1793C8C88673CEB7770DD0BB4A408',NULL);
INSERT INTO "messages" VALUES(13,1,4,3,'2','bb1b8352-6c51-4789-9f85-6cbf31b7fb25','{"created_at":"2026-01-04T00:00:00Z","role":"user","content":"I work as a nurse."}','{"group":"chats","properties":{}}',5,X'D4D1793C8C88673CB4C496750066F455983C48DCA5E42EBB40F89E395B66422F47E987DD5B674633',NULL);
CREATE TABLE partitions (
	"row" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id TEXT NOT NULL, 
	user_id TEXT NOT NULL, 
	group_id TEXT NOT NULL, 
	counter BIGINT NOT NULL, 
	pruned_through BIGINT DEFAULT '0' NOT NULL, 
	CONSTRAINT uq_partitions_project_id_user_id_group_id UNIQUE (project_id, user_id, group_id), 
	CONSTRAINT fk_partitions_project_id FOREIGN KEY(project_id) REFERENCES projects (id)
);
INSERT INTO "partitions" VALUES(1,'b55abe4c-a373-4ac5-8a26-f47e213b4261','ann','',5,0);
INSERT INTO "partitions" VALUES(2,'b55abe4c-a373-4ac5-8a26-f47e213b4261','ann','9006e845-31ad-41c6-81d5-d11fd1f1cd3c',3,0);
INSERT INTO "partitions" VALUES(3,'b55abe4c-a373-4ac5-8a26-f47e213b4261','ann','407d22e5-2cf8-4116-b715-2fba5e1df005',2,0);
INSERT INTO "partitions" VALUES(4,'b55abe4c-a373-4ac5-8a26-f47e213b4261','ann','retractions',1,0);
INSERT INTO "partitions" VALUES(5,'b55abe4c-a373-4ac5-8a26-f47e213b4261','bo','9006e845-31ad-41c6-81d5-d11fd1f1cd3c',0,0);
INSERT INTO "partitions" VALUES(6,'b55abe4c-a373-4ac5-8a26-f47e213b4261','cy','9006e845-31ad-41c6-81d5-d11fd1f1cd3c',1,0);
CREATE TABLE projects (
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	last_change BIGINT DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_projects PRIMARY KEY (id), 
	CONSTRAINT uq_projects_name UNIQUE (name)
);
INSERT INTO "projects" VALUES('b55abe4c-a373-4ac5-8a26-f47e213b4261','default',12);
CREATE TABLE quotations (
	trace_row INTEGER NOT NULL, 
	memory_row INTEGER NOT NULL, 
	CONSTRAINT pk_quotations PRIMARY KEY (trace_row, memory_row), 
	CONSTRAINT fk_quotations_trace_row FOREIGN KEY(trace_row) REFERENCES traces ("row") ON DELETE CASCADE, 
	CONSTRAINT fk_quotations_memory_row FOREIGN KEY(memory_row) REFERENCES memories ("row") ON DELETE CASCADE
);
INSERT INTO "quotations" VALUES(3,1);
INSERT INTO "quotations" VALUES(6,3);
INSERT INTO "quotations" VALUES(9,6);
INSERT INTO "quotations" VALUES(9,5);
CREATE TABLE retired_versions (
	id_hash TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	CONSTRAINT pk_retired_versions PRIMARY KEY (id_hash)
);
CREATE TABLE retractions (
	"row" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	partition_row INTEGER NOT NULL, 
	speaker_row INTEGER NOT NULL, 
	conversation_id TEXT, 
	message_id TEXT, 
	retracted_at BIGINT NOT NULL, 
	stamp BIGINT NOT NULL, 
	terms BLOB NOT NULL, 
	CONSTRAINT fk_retractions_partition_row FOREIGN KEY(partition_row) REFERENCES partitions ("row") ON DELETE CASCADE, 
	CONSTRAINT fk_retractions_speaker_row FOREIGN KEY(speaker_row) REFERENCES partitions ("row") ON DELETE CASCADE
);
INSERT INTO "retractions" VALUES(1,4,3,'health','0',1772323200000000,1,X'D4D1793C8C88673C55E326FCD2F281AECFBC812450A01B5C805B9E6FB910A35D');
CREATE TABLE run_origins (
	"row" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	run_row INTEGER NOT NULL, 
	speaker_row INTEGER NOT NULL, 
	conversation_id TEXT, 
	message_id TEXT, 
	CONSTRAINT fk_run_origins_run_row FOREIGN KEY(run_row) REFERENCES runs ("row") ON DELETE CASCADE, 
	CONSTRAINT fk_run_origins_speaker_row FOREIGN KEY(speaker_row) REFERENCES partitions ("row") ON DELETE CASCADE
);
CREATE TABLE runs (
	"row" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	partition_row INTEGER NOT NULL, 
	conversation_id TEXT, 
	status TEXT NOT NULL, 
	due_at BIGINT NOT NULL, 
	lease TEXT, 
	failures INTEGER NOT NULL, 
	input_type TEXT NOT NULL, 
	starting_step INTEGER NOT NULL, 
	buffer_step TEXT, 
	found INTEGER NOT NULL, 
	prompt_tokens BIGINT NOT NULL, 
	completion_tokens BIGINT NOT NULL, 
	created_at BIGINT NOT NULL, 
	updated_at BIGINT NOT NULL, 
	error TEXT, 
	properties JSON NOT NULL, 
	operations JSON NOT NULL, 
	agenda JSON NOT NULL, 
	input JSON NOT NULL, 
	input_version INTEGER DEFAULT '0' NOT NULL, 
	project_id TEXT DEFAULT '' NOT NULL, 
	buffer_key TEXT, 
	exclusive_group TEXT, 
	CONSTRAINT uq_runs_id UNIQUE (id), 
	CONSTRAINT fk_runs_partition_row FOREIGN KEY(partition_row) REFERENCES partitions ("row") ON DELETE CASCADE
);
INSERT INTO "runs" VALUES(1,'ce76940e-53b5-440f-aa60-6ccd69b3bf96',2,'home','completed',1772323200000000,NULL,0,'conversation',2,NULL,1,0,0,1772323200000000,1772323200000000,NULL,'{"conversation_id":"home"}','{"created":[{"memory_id":"bb188ee9-24f1-4e5b-9b45-27ffbdd32af0","committed_at":"2026-03-01T00:00:00Z"}],"updated":[],"deleted":[]}','[]','{"conversation":{"messages":[{"role":"user","content":"Hello","id":"0","created_at":"2026-01-02T00:00:00Z"},{"role":"assistant","content":"Where do you live?","id":"1","created_at":"2026-01-02T00:00:00Z"},{"role":"user","content":"Oslo","id":"2","created_at":"2026-01-02T00:00:00Z"}]}}',0,'b55abe4c-a373-4ac5-8a26-f47e213b4261',NULL,NULL);
INSERT INTO "runs" VALUES(2,'d52109f3-28ca-4a93-824d-ddb343dac635',2,'food','completed',1772323200000000,NULL,0,'conversation',2,NULL,2,0,0,1772323200000000,1772323200000000,NULL,'{"conversation_id":"food"}','{"created":[{"memory_id":"22c37ab5-dc04-4677-a8bf-2d1b92ba292d","committed_at":"2026-03-01T00:00:00Z"},{"memory_id":"7edeb0b8-8d2e-496a-a9c3-0fd1c08c220b","committed_at":"2026-03-01T00:00:00Z"}],"updated":[],"deleted":[]}','[]','{"conversation":{"messages":[{"role":"user"},{"role":"assistant","content":"Noted, you''re allergic to peanuts.","id":"1","created_at":"2026-01-03T00:00:00Z"},{"role":"user","content":"I bake bread.","id":"2","created_at":"2026-01-03T00:00:00Z"}]}}',1,'b55abe4c-a373-4ac5-8a26-f47e213b4261',NULL,NULL);
INSERT INTO "runs" VALUES(3,'bb1b8352-6c51-4789-9f85-6cbf31b7fb25',3,'health','completed',1772323200000000,NULL,0,'conversation',2,NULL,4,0,0,1772323200000000,1772323200000000,NULL,'{"conversation_id":"health"}','{"created":[{"memory_id":"d00dd8f5-d107-4bd1-8ef0-2c65e9e1505c","committed_at":"2026-03-01T00:00:00Z"},{"memory_id":"31397c81-922e-4189-8bab-95abf3bc61fb","committed_at":"2026-03-01T00:00:00Z"},{"memory_id":"58415927-7e6b-529a-9381-96d25119f61f","committed_at":"2026-03-01T00:00:00Z"}],"updated":[],"deleted":[]}','[]','{"conversation":{"messages":[{"role":"user","content":"I have severe asthma.","id":"0","created_at":"2026-01-04T00:00:00Z"},{"role":"assistant","content":"I see.","id":"1","created_at":"2026-01-04T00:00:00Z"},{"role":"user","content":"I work as a nurse.","id":"2","created_at":"2026-01-04T00:00:00Z"}]}}',0,'b55abe4c-a373-4ac5-8a26-f47e213b4261',NULL,NULL);
INSERT INTO "runs" VALUES(4,'5a72c431-aa41-47ee-9652-5c022aafc455',5,NULL,'running',1772323200000000,NULL,0,'string',1,NULL,0,0,0,1772323200000000,1772323200000000,NULL,'{}','{}','[{"step":"text","drafts":[],"position":[0,0],"is_masked":true}]','{"string":{"content":["I sail."]}}',0,'b55abe4c-a373-4ac5-8a26-f47e213b4261',NULL,NULL);
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_settings PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('lacks_vectors','true');
INSERT INTO "settings" VALUES('secret','59554c9fa0aa0df056b51dbae9dda73f2479cff813e3b4e082ba6d5b48ac89e4');
INSERT INTO "settings" VALUES('fold_user_ids','false');
CREATE TABLE sources (
	"row" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	memory_row INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	speaker_row INTEGER NOT NULL, 
	conversation_id TEXT, 
	message_id TEXT, 
	run_id TEXT, 
	share TEXT NOT NULL, 
	speaker TEXT, 
	said_at TEXT, 
	position BIGINT, 
	CONSTRAINT fk_sources_memory_row FOREIGN KEY(memory_row) REFERENCES memories ("row") ON DELETE CASCADE, 
	CONSTRAINT fk_sources_speaker_row FOREIGN KEY(speaker_row) REFERENCES partitions ("row") ON DELETE CASCADE
);
INSERT INTO "sources" VALUES(1,1,1,2,'home','1','ce76940e-53b5-440f-aa60-6ccd69b3bf96','part',NULL,'2026-01-02T00:00:00+00:00',1);
INSERT INTO "sources" VALUES(2,1,1,2,'home','2','ce76940e-53b5-440f-aa60-6ccd69b3bf96','part',NULL,'2026-01-02T00:00:00+00:00',2);
INSERT INTO "sources" VALUES(4,3,1,2,'food','2','d52109f3-28ca-4a93-824d-ddb343dac635','text',NULL,'2026-01-03T00:00:00+00:00',2);
INSERT INTO "sources" VALUES(6,5,1,3,'health','2','bb1b8352-6c51-4789-9f85-6cbf31b7fb25','text',NULL,'2026-01-04T00:00:00+00:00',2);
INSERT INTO "sources" VALUES(7,6,1,3,'health','0','bb1b8352-6c51-4789-9f85-6cbf31b7fb25','part',NULL,'2026-01-04T00:00:00+00:00',0);
INSERT INTO "sources" VALUES(8,6,1,3,'health','2','bb1b8352-6c51-4789-9f85-6cbf31b7fb25','part',NULL,'2026-01-04T00:00:00+00:00',2);
CREATE TABLE tombstones (
	partition_row INTEGER NOT NULL, 
	stamp BIGINT NOT NULL, 
	removed_row BIGINT NOT NULL, 
	CONSTRAINT pk_tombstones PRIMARY KEY (partition_row, stamp, removed_row), 
	CONSTRAINT fk_tombstones_partition_row FOREIGN KEY(partition_row) REFERENCES partitions ("row") ON DELETE CASCADE
);
INSERT INTO "tombstones" VALUES(2,3,2);
INSERT INTO "tombstones" VALUES(1,4,8);
INSERT INTO "tombstones" VALUES(3,2,4);
CREATE TABLE traces (
	"row" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	run_row INTEGER NOT NULL, 
	facts JSON NOT NULL, 
	text JSON, 
	CONSTRAINT fk_traces_run_row FOREIGN KEY(run_row) REFERENCES runs ("row") ON DELETE CASCADE
);
INSERT INTO "traces" VALUES(1,1,'{"step":"chat","type":"ExtractFromConversation","started_at":"2026-03-01T00:00:00Z","seconds":0.000919}','{"input":[{"content":"Hello"},{"content":"Where do you live?"},{"content":"Oslo"}],"output":[{"content":"In reply to \"Where do you live?\": Oslo","topic":"UserKnowledge"}],"model_calls":[]}');
INSERT INTO "traces" VALUES(2,1,'{"step":"merge","type":"TransformWithContext","started_at":"2026-03-01T00:00:00Z","seconds":0.021893}','{"input":[{"content":"In reply to \"Where do you live?\": Oslo","topic":"UserKnowledge"}],"output":[{"content":"In reply to \"Where do you live?\": Oslo","topic":"UserKnowledge","action":"create"}],"model_calls":[]}');
INSERT INTO "traces" VALUES(3,1,'{"step":"save","type":"Commit","started_at":"2026-03-01T00:00:00Z","seconds":0.05303}','{"input":[{"content":"In reply to \"Where do you live?\": Oslo","topic":"UserKnowledge","action":"create"}],"output":[{"content":"In reply to \"Where do you live?\": Oslo","topic":"UserKnowledge","action":"create","memory_id":"bb188ee9-24f1-4e5b-9b45-27ffbdd32af0"}],"model_calls":[]}');
INSERT INTO "traces" VALUES(4,2,'{"step":"chat","type":"ExtractFromConversation","started_at":"2026-03-01T00:00:00Z","seconds":0.001066}',NULL);
INSERT INTO "traces" VALUES(5,2,'{"step":"merge","type":"TransformWithContext","started_at":"2026-03-01T00:00:00Z","seconds":0.018226}',NULL);
INSERT INTO "traces" VALUES(6,2,'{"step":"save","type":"Commit","started_at":"2026-03-01T00:00:00Z","seconds":0.007338}',NULL);
INSERT INTO "traces" VALUES(7,3,'{"step":"chat","type":"ExtractFromConversation","started_at":"2026-03-01T00:00:00Z","seconds":0.000645}','{"input":[{"content":"I have severe asthma."},{"content":"I see."},{"content":"I work as a nurse."}],"output":[{"content":"I have severe asthma.","topic":"UserKnowledge"},{"content":"I work as a nurse.","topic":"UserKnowledge"},{"content":"I have severe asthma.","topic":"ConversationSummary"},{"content":"I work as a nurse.","topic":"ConversationSummary"}],"model_calls":[]}');
INSERT INTO "traces" VALUES(8,3,'{"step":"merge","type":"TransformWithContext","started_at":"2026-03-01T00:00:00Z","seconds":0.011062}','{"input":[{"content":"I have severe asthma.","topic":"UserKnowledge"},{"content":"I work as a nurse.","topic":"UserKnowledge"},{"content":"I have severe asthma.","topic":"ConversationSummary"},{"content":"I work as a nurse.","topic":"ConversationSummary"}],"output":[{"content":"I have severe asthma.","topic":"UserKnowledge","action":"create"},{"content":"I work as a nurse.","topic":"UserKnowledge","action":"create"},{"content":"I have severe asthma.\nI work as a nurse.","topic":"ConversationSummary","action":"create"}],"model_calls":[]}');
INSERT INTO "traces" VALUES(9,3,'{"step":"save","type":"Commit","started_at":"2026-03-01T00:00:00Z","seconds":0.033668}',NULL);
CREATE INDEX ix_changes_project_id_user_ref_number ON changes (project_id, user_ref, number);
CREATE INDEX ix_partitions_group_id ON partitions (group_id);
CREATE INDEX ix_memories_partition_row_stamp ON memories (partition_row, stamp);
CREATE INDEX ix_memories_partition_row_row ON memories (partition_row, "row");
CREATE INDEX ix_memories_partition_row_pinned_row ON memories (partition_row, pinned, "row") WHERE pinned = 1;
CREATE INDEX ix_memories_expires_at ON memories (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX ix_memories_partition_row_happened_at_row ON memories (partition_row, happened_at, "row");
CREATE INDEX ix_memories_document_row ON memories (document_row) WHERE document_row IS NOT NULL;
CREATE INDEX ix_memories_partition_row_scope_fingerprint ON memories (partition_row, scope, fingerprint);
CREATE INDEX ix_documents_speaker_row_conversation_id ON documents (speaker_row, conversation_id);
CREATE INDEX ix_retractions_speaker_row_conversation_id ON retractions (speaker_row, conversation_id);
CREATE INDEX ix_retractions_partition_row_stamp ON retractions (partition_row, stamp);
CREATE INDEX ix_conversations_partition_row_row ON conversations (partition_row, "row");
CREATE INDEX ix_runs_partition_row_status_row ON runs (partition_row, status, "row");
CREATE UNIQUE INDEX uq_runs_exclusive_group ON runs (exclusive_group) WHERE lease IS NOT NULL;
CREATE INDEX ix_runs_partition_row_conversation_id ON runs (partition_row, conversation_id);
CREATE UNIQUE INDEX uq_runs_active_in_partition ON runs (partition_row) WHERE status = 'running' AND due_at < 253402300799999999;
CREATE INDEX ix_runs_queued ON runs (project_id, "row") WHERE status = 'running';
CREATE INDEX ix_runs_active ON runs (project_id, due_at, "row") WHERE status = 'running' AND due_at < 253402300799999999;
CREATE INDEX ix_runs_status_due_at ON runs (status, due_at);
CREATE UNIQUE INDEX uq_runs_buffer ON runs (partition_row, buffer_key) WHERE status = 'gathering';
CREATE INDEX ix_sources_speaker_row_conversation_id ON sources (speaker_row, conversation_id);
CREATE INDEX ix_sources_memory_row_version_speaker_row ON sources (memory_row, version, speaker_row);
CREATE INDEX ix_field_sources_speaker_row_conversation_id ON field_sources (speaker_row, conversation_id);
CREATE INDEX ix_field_sources_memory_row ON field_sources (memory_row);
CREATE INDEX ix_ingredients_memory_row ON ingredients (memory_row);
CREATE INDEX ix_ingredients_own_row ON ingredients (own_row);
CREATE INDEX ix_messages_partition_row_stamp ON messages (partition_row, stamp);
CREATE INDEX ix_run_origins_run_row ON run_origins (run_row);
CREATE INDEX ix_run_origins_speaker_row_conversation_id ON run_origins (speaker_row, conversation_id);
CREATE INDEX ix_buffered_memory_row ON buffered (memory_row);
CREATE INDEX ix_buffered_run_row ON buffered (run_row);
CREATE INDEX ix_feeds_feeder_row ON feeds (feeder_row);
CREATE INDEX ix_traces_run_row ON traces (run_row);
CREATE INDEX ix_quotations_memory_row ON quotations (memory_row);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('partitions',6);
INSERT INTO "sqlite_sequence" VALUES('conversations',4);
INSERT INTO "sqlite_sequence" VALUES('messages',13);
INSERT INTO "sqlite_sequence" VALUES('runs',4);
INSERT INTO "sqlite_sequence" VALUES('memories',8);
INSERT INTO "sqlite_sequence" VALUES('sources',8);
INSERT INTO "sqlite_sequence" VALUES('ingredients',3);
INSERT INTO "sqlite_sequence" VALUES('traces',9);
INSERT INTO "sqlite_sequence" VALUES('retractions',1);
INSERT INTO "sqlite_sequence" VALUES('documents',1);
COMMIT;
