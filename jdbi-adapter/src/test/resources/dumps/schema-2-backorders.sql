-- The rows that 0.2.0 wrote for OldBackordersTest. Do not edit.

INSERT INTO headroom_counter (tenant, counter_key, limit_amount, used_amount, version, revision, limit_source, limit_at, next_due, starts_at, resets_at, zone, kind, counter_name, item_key, floor_amount, recounts, details) VALUES
('', X'73746f636b2f73686f702f6d696c6b', 23.00000000, 11.00000000, 7, 1, 'RECEIVED', 0, 1773018000000000, 9223372036854775807, 9223372036854775807, null, 'stock', 'shop', 'milk', -20.00000000, 0, '{"fills":[{"shortage":9000000000000000000,"until":1772499600000000,"amount":3,"after":8}]}');

INSERT INTO headroom_hold (tenant, counter_key, closed_at, expires_at, request_id, lapses_at, amount, first_line) VALUES
('', X'73746f636b2f73686f702f6d696c6b', 9223372036854775807, 1773018000000000, X'626f62', 9000000000000000000, 2.00000000, true),
('', X'73746f636b2f73686f702f6d696c6b', 1772413200000000, 9223372036854775807, X'70617263656c', 9223372036854775807, 1.00000000, false),
('', X'73746f636b2f73686f702f6d696c6b', 9223372036854775807, 1773018010000000, X'6564', 9000000000000000000, 2.00000000, true);

INSERT INTO headroom_ledger (tenant, kind, subject, position, attempt, written_at, body) VALUES
('', 'R', X'666c6f6f72', 0, 0, 1772413200000000, '{"token":6876697563609491,"op":"SET_FLOOR","differs":true,"lines":[{"counter":"stock/shop/milk","asked":-20,"moved":0,"added":20,"used":0,"limit":20,"page":1048640}]}'),
('', 'H', X'73746f636b2f73686f702f6d696c6b', 1048640, 6876697563609491, 1772413200000000, '{"limit":0,"used":0,"floor":-20,"entries":[{"op":"SET_FLOOR","id":"floor","added":20}]}'),
('', 'P', X'6261746368', 1772413200000000, 6876697563609491, 1772413200000000, '{"size":1,"counters":[{"counter":"stock/shop/milk","version":1}]}'),
('', 'R', X'616e6e', 0, 0, 1772413200000000, '{"token":971806093071263,"differs":true,"lines":[{"counter":"stock/shop/milk","asked":2,"stands":2,"parts":[[9000000000000000000,2]],"used":2,"limit":20,"page":2097216}]}'),
('', 'H', X'73746f636b2f73686f702f6d696c6b', 2097216, 971806093071263, 1772413200000000, '{"limit":20,"used":0,"floor":-20,"entries":[{"id":"ann","moved":2}]}'),
('', 'P', X'6261746368', 1772413200000000, 971806093071263, 1772413200000000, '{"size":1,"counters":[{"counter":"stock/shop/milk","version":2}]}'),
('', 'R', X'626f62', 0, 0, 1772413200000000, '{"token":4131103984474790,"until":1773018000000000,"op":"RESERVE","state":"HELD","deadline":1773018000000000,"updatedBy":7050769922842055,"differs":true,"lines":[{"counter":"stock/shop/milk","asked":3,"stands":2,"parts":[[9000000000000000000,2]],"captured":{"stands":1,"parts":[[9000000000000000000,1]]},"used":5,"limit":20,"page":3145792}]}'),
('', 'H', X'73746f636b2f73686f702f6d696c6b', 3145792, 4131103984474790, 1772413200000000, '{"limit":20,"used":2,"floor":-20,"entries":[{"op":"RESERVE","id":"bob","moved":3}]}'),
('', 'P', X'6261746368', 1772413200000000, 4131103984474790, 1772413200000000, '{"size":1,"counters":[{"counter":"stock/shop/milk","version":3}]}'),
('', 'R', X'70617263656c', 0, 0, 1772413200000000, '{"token":7050769922842055,"until":1773018000000000,"op":"CAPTURE","original":"bob","differs":true,"lines":[{"counter":"stock/shop/milk","asked":1}]}'),
('', 'P', X'6261746368', 1772413200000000, 7050769922842055, 1772413200000000, '{"size":1,"counters":[],"steps":[{"place":2,"op":"CAPTURE","id":"parcel","original":"bob"}],"after":[{"at":1772413200000000,"token":4131103984474790}]}'),
('', 'R', X'6379', 0, 0, 1772413200000000, '{"token":5913149150118417,"differs":true,"lines":[{"counter":"stock/shop/milk","asked":4,"stands":4,"parts":[[9000000000000000000,4]],"used":9,"limit":20,"page":4194368}]}'),
('', 'H', X'73746f636b2f73686f702f6d696c6b', 4194368, 5913149150118417, 1772413200000000, '{"limit":20,"used":5,"floor":-20,"entries":[{"id":"cy","moved":4}]}'),
('', 'P', X'6261746368', 1772413200000000, 5913149150118417, 1772413200000000, '{"size":1,"counters":[{"counter":"stock/shop/milk","version":4}]}'),
('', 'R', X'6469', 0, 0, 1772413200000000, '{"token":4849991366654425,"until":1772413205000000,"op":"RESERVE","state":"HELD","deadline":1772413205000000,"differs":true,"lines":[{"counter":"stock/shop/milk","asked":1,"stands":1,"parts":[[9000000000000000000,1]],"used":10,"limit":20,"page":5242944}]}'),
('', 'H', X'73746f636b2f73686f702f6d696c6b', 5242944, 4849991366654425, 1772413200000000, '{"limit":20,"used":9,"floor":-20,"entries":[{"op":"RESERVE","id":"di","moved":1}]}'),
('', 'P', X'6261746368', 1772413200000000, 4849991366654425, 1772413200000000, '{"size":1,"counters":[{"counter":"stock/shop/milk","version":5}]}'),
('', 'R', X'6564', 0, 0, 1772413210000000, '{"token":3745457275824567,"until":1773018010000000,"op":"RESERVE","state":"HELD","deadline":1773018010000000,"differs":true,"lines":[{"counter":"stock/shop/milk","asked":2,"stands":2,"parts":[[9000000000000000000,2]],"used":11,"limit":20,"page":6291520}]}'),
('', 'H', X'73746f636b2f73686f702f6d696c6b', 6291520, 3745457275824567, 1772413210000000, '{"limit":20,"used":10,"floor":-20,"entries":[{"op":"EXPIRE","id":"di","moved":-1,"due":1772413205000000},{"op":"RESERVE","id":"ed","moved":2}]}'),
('', 'P', X'6261746368', 1772413210000000, 3745457275824567, 1772413210000000, '{"size":2,"counters":[{"counter":"stock/shop/milk","version":6}]}'),
('', 'R', X'6469', 1, 3745457275824567, 1772413210000000, '{"lines":[{"counter":"stock/shop/milk","page":6291520}]}'),
('', 'R', X'6c6f74', 0, 0, 1772413210000000, '{"token":5522562927474261,"op":"RESTOCK","terms":["until 2026-03-03T01:00:00Z"],"differs":true,"lines":[{"counter":"stock/shop/milk","asked":3,"stands":3,"parts":[[1772499600000000,3]],"moved":0,"added":3,"used":11,"limit":23,"page":7340096}]}'),
('', 'H', X'73746f636b2f73686f702f6d696c6b', 7340096, 5522562927474261, 1772413210000000, '{"limit":20,"used":11,"floor":-20,"entries":[{"op":"RESTOCK","id":"lot","added":3}]}'),
('', 'P', X'6261746368', 1772413210000000, 5522562927474261, 1772413210000000, '{"size":1,"counters":[{"counter":"stock/shop/milk","version":7}]}');
