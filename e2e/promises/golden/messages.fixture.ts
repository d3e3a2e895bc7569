// Messages whose hashes are pinned. They are text, so that no JSON library rounds or reorders them.
// You may add a message, but must not change one.

const TEAM = '7d0e4b6a-31c9-4f25-8a7e-5c2b90d1f463';
const AUDI_ENVELOPE = '"id":"d3","timestamp":"2026-03-02T10:00:09Z","type":"audit_log.event"';
/** The built-in redaction hides the values of the keys on the first line, and leaves those on the second. */
const KEYS = `password passwd passphrase secret token credentials authorization cookie accountNumber api_key privateKey cardnumber card cvv cvc otp pin pwd jwt
  shipping discarded secretary designToken tokenId secretName cardType pinCount passwordAt key email ssn iban session signature hash salt auth`;
const LONG = 'Långt '.repeat(1400);

export const MESSAGES = {
  cloudevents: {
    'in the catalogue': {
      body: `{"specversion":"1.0","id":"c-1","source":"ward/charts","type":"clinical.patient_record.read.v1",
        "time":"2026-03-02T11:15:00.123999+01:00","tenantid":"fjord","actorid":"dr_4","traceparent":"00-ab-cd-01",
        "data":{"patientId":"p-31","purpose":"treatment","ip":"[::FFFF:192.0.2.9]:443","userAgent":"curl/8.5.0"}}`,
    },
    'with odd values and secrets': {
      body: String.raw`{"specversion":"1.0","id":"c-2 ✓","source":"ward/lås","type":"door.lock.changed",
        "time":"2026-03-02 10:16:00z","data":{"tenantId":7,"id":12345678901234567890123,"name":"Åsa 🚪\u2028é",
        "previousLevel":1.50,"newLevel":1e3,"reason":"drill","doorPin":"4711","apiKeyId":"k1","nul":"a\u0000b",
        "half":"\ud83d","😀":-0,"～":0.1234567890123456789012,"10":null,"9":"null"}}`,
    },
    'in a batch, with base64': {
      body: `[{"specversion":"1.0","id":"c-3","source":"ward/scans","type":"scan.added","time":"2026-03-02T10:17:00Z",
        "datacontenttype":"image/png","data_base64":"iVBORw=="},
        {"specversion":"1.0","id":"c-4","source":"ward/scans","type":"scan.added","time":"2026-03-02T10:17:00Z",
        "subject":"s-8","datacontenttype":"application/json","data_base64":"eyJ0b2tlbiI6InQiLCJuIjoxfQ=="}]`,
    },
    "in binary mode, at the broker's time": {
      subject: 'com.ghasi-ehr.iam.user.suspended',
      brokerTime: 1_772_446_680_000,
      headers: { 'ce-specversion': '1.0', 'ce-id': 'c%205%C3%A9', 'ce-source': 'ward/iam', 'ce-type': 'suspension' },
      body: '{"userId":"007","requestedBy":"admin_2"}',
    },
  },
  'entity-audited': {
    'in an envelope': {
      body: `{"id":"e-1","metadata":{"producedBy":"registry","sessionToken":"s"},"data":{"entityName":"pupils",
        "entityId":9007199254740993,"operation":"UPDATE","userId":18,"ip":"2001:DB8:0:0::1, 192.0.2.1",
        "oldValues":{"name":"Zoë","passwordHash":"a"},"newValues":{"name":"Zoé","passwordHash":"b"},
        "timestamp":"2026-03-03T08:00:00.5Z"}}`,
    },
    'with no envelope': {
      body: `{"entityName":"lockers","entityId":"007","operation":"INSERT","oldValues":null,"ip":"unknown",
        "newValues":{"owner":"李","pin":"0000","serial":18446744073709551617},"timestamp":"2026-03-03T10:01:00+0200"}`,
    },
    'with no envelope, and every kind of key': {
      body: `{"entityName":"vaults","entityId":"1","operation":"INSERT","timestamp":"2026-03-03T12:00:00Z",
        "newValues":{${KEYS.split(/\s+/).map((key) => `"${key}":"x"`)}}}`,
    },
    'in an envelope with no id': {
      body: `{"metadata":{"producedBy":"registry"},"payload":{"entityName":"lockers","entityId":"7","operation":"DELETE",
        "oldValues":{"owner":"Bo"},"timestamp":"2026-03-31T23:59:60Z"}}`,
    },
  },
  audi: {
    'in bulk, with an entity twice': {
      body: `{${AUDI_ENVELOPE},"metadata":{"schemaVersion":"2","producedBy":"glossary","originatedFrom":"web"},
        "payload":{"auditEventId":"019cadf0-0000-7000-8000-0000000000a1","operationId":"019cadf0-0000-7000-8000-0000000000f0",
        "occurredAt":"2026-03-04T09:00:00Z","event":{"group":"project","type":"terms.updated","schemaVersion":3},
        "team":{"uuid":"${TEAM}"},"project":{"uuid":"0b9c5e12-6a47-4d83-b1f0-e27d48a6c395",
        "branch":{"uuid":"a41f7c30-92de-4b65-8c18-3e5d07b9f2a6","name":"höst"}},
        "initiator":{"type":"USER","uuid":"5e83d1a9-c04b-47f6-9b2d-81f6a3c7e054","metadata":{"web":{"remoteAddress":"198.51.100.7",
        "userAgent":"Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0","url":"/terms?q=b&access_token=t"}}},
        "details":{"words":123456789012345678901,"webhookSecret":"w"},"entityType":"term","entities":[
        {"id":"41","context":{"termName":"çay"},"changes":[{"field":"text","old":"a","new":"b"}]},
        {"id":"041","changes":[{"field":"apiKey","old":"x","new":"y"},{"field":"rank","old":null,"new":9007199254740993}]},
        {"id":"41","context":{"language":"tr"},"changes":[{"field":"text","old":"b","new":"茶"}]}]}}`,
    },
    'in bulk, with a large payload': {
      body: `{${AUDI_ENVELOPE},"metadata":{"schemaVersion":"2"},"payload":{"auditEventId":"019cadf0-0000-7000-8000-0000000000a2",
        "occurredAt":"2026-03-04T09:01:00Z","event":{"group":"team","type":"files.deleted","schemaVersion":1},
        "team":{"uuid":"${TEAM}"},"initiator":{"type":"AI","uuid":"22222222-2222-4222-8222-222222222222"},
        "details":{"note":"${LONG}"},"entityType":"file","entities":[{"id":"f1"},{"id":"f2"}]}}`,
    },
    'of schema version 1': {
      body: `{${AUDI_ENVELOPE},"metadata":{"schemaVersion":"1","producedBy":"billing"},"payload":{
        "auditEventId":"019cadf0-0000-7000-8000-0000000000a3","occurredAt":"2026-03-04T09:02:00Z",
        "event":{"group":"team","type":"plan.changed","schemaVersion":1},"team":{"uuid":"${TEAM}"},
        "initiator":{"type":"SYSTEM","uuid":"11111111-1111-4111-8111-111111111111"}}}`,
    },
  },
  native: {
    'with nothing but what is required': {
      body: '{"eventId":"n-1","eventType":"ping","occurredAt":"2026-03-05T00:00:00Z"}',
    },
    'with every fact': {
      body: String.raw`{"eventId":"n-2","eventType":"order.refunded","action":"update","occurredAt":"2026-03-05T07:00:00-05:00",
        "tenantId":"fjord","projectId":3,"vendorId":"v-1","actorType":"vendor","actorId":"u-6","actorEmail":"Maj@example.org",
        "source":"vendor-portal","producer":"till","requestId":"r-1","operationId":"op-1","method":"POST",
        "route":"/orders/:id","path":"/orders/o-9?token=t&x=%C3%A5","statusCode":201,"ip":"203.0.113.5:8443",
        "userAgent":"till/2","resource":"order","resourceId":"o-9","subject":"№ 9 \"rush\"","dataSubjectId":"c-2",
        "purpose":"refund","recipient":"bank","changes":{"from":{"total":100},"to":{"total":0},"reason":"broken"},
        "context":{"card":{"last4":"4242"},"shipping":true},"metadata":{"build":5},"unheardOf":[1,{"cookie":"c"}],
        "payload":{"cents":-98765432109876543210,"raw":"{\"password\":\"p\",\"z\":1}","setting":{"key":"smtp.password","value":"v"}}}`,
    },
    'in bulk': {
      body: `{"eventId":2,"eventType":"stock.updated","occurredAt":"2026-03-05T13:00:00Z","producer":"till","tenantId":"fjord",
        "context":{"store":"Tromsø"},"payload":{"actorId":"u-6","quantityDelta":-2},"entities":[
        {"id":1,"context":{"code":"A1"}},{"id":"ß","changes":[{"field":"left","old":3,"new":1}]}]}`,
    },
    'with a large payload': {
      body: `{"eventId":"n-4","eventType":"note.created","occurredAt":"2026-03-05T14:00:00Z","payload":{"noteId":"t-1","text":"${LONG}"}}`,
    },
  },
};
