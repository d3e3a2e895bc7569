import { describe, expect, test } from 'vitest';
import { Redactor } from './redactor.ts';
import { REDACTED } from './values.ts';

const redactor = new Redactor();

/** « and » enclose the secret. Everything else must be unchanged, and redacting twice must change nothing more. */
function expectOnlyMarkedRedacted(marked) {
  const redacted = marked.replace(/«.*?»/gs, REDACTED);
  expect(redactor.redactText(marked.replace(/[«»]/g, ''))).toBe(redacted);
  expect(redactor.redactText(redacted)).toBe(redacted);
}

// Tokens are built at run time, so that secret scanners don't report this file as a leak.
const buildToken = (prefix, length) => prefix + 'A1b2C3d4'.repeat(12).slice(0, length);
const JWT = [{ alg: 'HS256' }, { sub: '1' }, 'signature']
  .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
  .join('.');
const buildPemMarker = (kind, edge) => `-----${edge} ${kind}-----`;

describe.each(
  Object.entries({
    URLs: [
      'postgres://app:«hunter2»@db.example/shop',
      'redis://:«hunter2»@cache:6379/0',
      'amqp://ada@example.org:«p@ss/w#rd»@mq.example/vhost?a=b@c',
      'could not reach mongodb+srv://app:«hunter2»@a.example,b.example/db after 3 tries',
      'app:«hunter2»@tcp(db:3306)/shop',
      'jdbc:oracle:thin:scott/«tiger»@db:1521/orcl',
      `https://«${buildToken('', 32)}»@sentry.example/42`,
      '/a?token=«1»&page=2',
      '/a?user%5Bpassword%5D=«1»',
      '/a#access_token=«1»&state=x',
      'see https://app.example/cb?page=2&api_key=«a;b,c»#part=2 for more',
      '<a href="/reset?token=«hunter2»">Reset</a>',
      `/cb?code=«${buildToken('', 24)}»&state=1`,
      '/cb?code=«abc»&state=1',
      'code=«abc»&grant_type=authorization_code',
      'https://b.example/f?X-Amz-Expires=60&X-Amz-Signature=«abc»',
      'https://b.example/f?sv=2024&sig=«abc%2B%3D»',
    ],
    'connection strings': [
      'Server=db;User Id=app;Password=«hunter2»;',
      'Server=db; Pwd=«correct horse»; Database=shop',
      'Server=db;Password=«correct horse»',
      'Driver={ODBC};PWD=«{a;b=c}»;UID=app',
      "Server=db;Password='«it''s; here»';UID=app",
      'AccountName=a;AccountKey=«abc+/d==»;EndpointSuffix=example.net',
      'Endpoint=sb://a.example/;SharedAccessKeyName=root;SharedAccessKey=«abc=»',
      'host=db user=app password=«hunter2» dbname=shop',
      'cache:6380,password=«hunter2»,ssl=True',
      'jdbc:sqlserver://db;user=app;password=«hunter2»',
    ],
    'forms, variables and settings': [
      'username=ada&password=«hunter2»&remember=1',
      'password=«hunter2»&username=ada',
      'DB_PASSWORD=«a&b;c»',
      'TZ=UTC\nexport DB_PASSWORD=«correct horse battery»\nPORT=80',
      'API_TOKEN="«a b \\" c»" # production',
      'PGPASSWORD=«hunter2» psql -h db',
      'DB_PASSWORD=«hunter2» npm start',
      'spring.datasource.password = «hunter2»\r\nspring.datasource.url = x',
      'LoginModule required username="app" password="«hunter2»";',
      'level=info user=ada token=«hunter2» took=3ms',
      'User(name=ada, password=«hunter2»)',
      "{'user': 'ada', 'password': '«hunter2»'}",
      "{ user: 'ada', apiKey: '«hunter2»' }",
      '{:password => "«hunter2»", :user => "ada"}',
      'map[password:«hunter2» user:ada]',
      'db:\n  password: «correct horse»\n  host: db',
      'tls:\n  private_key: |\n    «line one\n    line two»\n  port: 443',
      'env:\n- name: TZ\n  value: Oslo\n- name: DB_PASSWORD\n  value: «hunter2»\n- name: PORT\n  value: 80',
      'login failed for ada, password: «swordfish» was wrong',
      'Your API key: «hunter2» (keep it safe)',
      'paid with card=«4111 1111 1111 1111» today',
      '<login><user>ada</user><wsse:Password Type="text">«hunter2»</wsse:Password></login>',
      '<add key="Smtp:Password" value="«hunter2»"/><add key="Host" value="mail"/>',
      '--x\r\nContent-Disposition: form-data; name="password"\r\n\r\n«hunter2»\r\n--x--',
      'I told her that the password is «hunter2», sorry',
      '<property>\n  <name>db.password</name>\n  <value>«swordfish»</value>\n</property>',
      '<key>Password</key><string>«swordfish»</string><key>Host</key><string>mail</string>',
      '<entry key="db.password">«swordfish»</entry><entry key="db.host">db</entry>',
      'a:2:{s:4:"user";s:3:"ada";s:8:"password";s:9:"«swordfish»";}',
      'kind: Secret\nmetadata:\n  name: db\ndata:\n  «url: YWJj\n  ca: ZGVm»\ntype: Opaque',
      "Login(user='ada', password=b'«swordfish»')",
    ],
    SQL: [
      "ALTER USER ada WITH PASSWORD '«swordfish»' VALID UNTIL 'infinity'",
      "CREATE USER ada IDENTIFIED BY '«swordfish»';",
      "SET PASSWORD FOR 'ada'@'%' = '«swordfish»';",
      "UPDATE `users` SET `password`='«swordfish»' WHERE `id`=7",
      "CREATE LOGIN ada WITH PASSWORD = N'«sword fish»', CHECK_POLICY = ON",
      "UPDATE users SET password = crypt('«sword fish»', gen_salt('bf')) WHERE id = 7",
      "INSERT INTO users (name, password, role) VALUES ('a,(b', '«it''s»', 'admin'), ('bob', '«x»', NULL);",
      `INSERT INTO t ("id", "api_key")\nVALUES (lower('A'), crypt('«swordfish»', gen_salt('bf')))`,
    ],
    'raw headers': [
      'GET / HTTP/1.1\r\nHost: a.example\r\nAuthorization: Bearer «abc»\r\nAccept: */*',
      'Authorization: Digest «username="ada", response="abc"»\nAccept: */*',
      'Proxy-Authorization: «hunter2»',
      'Host: a.example\r\nCookie: «sid=abc; theme=dark»\r\nAccept: */*',
      'X-Api-Key:«hunter2»\nAccept: */*',
      `curl -H 'X-Auth-Token: «hunter2»' -H "Cookie: «a=1; b=2»" https://a.example`,
      "setHeader('authorization', '«hunter2»')",
    ],
    'command lines': [
      'deploy --user ada --password «hunter2» --verbose',
      'deploy --password=«hunter2» --verbose',
      `deploy --api-key '«a b»' -token "«c»" prod`,
      'java -Djavax.net.ssl.keyStorePassword=«hunter2» -jar app.jar',
      'mysql -u root -p«hunter2» shop',
      "/usr/bin/mysqldump -p'«a b»' shop",
      'sshpass -p «hunter2» ssh -p 22 host',
      'docker login -u ada -p «hunter2» registry.example',
      'redis-cli -h cache -a «hunter2» ping',
      'curl -u ada:«hunter2» https://a.example',
      'sh -c "deploy --password «hunter2»"',
      'aws configure set aws_secret_access_key «swordfish» --profile prod',
      'npm config set //registry.example/:_authToken «swordfish»',
      'FROM node\nENV API_TOKEN «swordfish»\nENV PORT 80',
      'net use /user:ada /password:«swordfish» /persistent:no',
      'curl -b "«sid=abc; theme=dark»" https://a.example',
      '$p = ConvertTo-SecureString "«sword fish»" -AsPlainText -Force',
      'docker run -e DB_PASSWORD=«hunter2» -p 80:80 app',
    ],
    'truncated or embedded JSON': [
      '{"password":"«hunter2»","bio":"long te',
      '{"user":"ada","password":"«hunt»',
      '{"pin":«1234»,"otp":true,"bio":"long te',
      '{"credentials":«{"user":"a","key":"}"}»,"bio":"long te',
      '{"password":"«a\\"b\\\\»","bio":"long te',
      '{\n  "password" :\n    "«hunter2»",\n  "bio": "long te',
      '"{\\"password\\":\\"«a\\\\\\"b»\\",\\"bio\\":\\"long te',
      '{"body":"{\\"token\\":\\"«hunter2»\\"}","bio":"long te',
      '{"env":"A=1\\nPIN=«1234»\\nB=2","bio":"long te',
      '{"url":"postgres:\\/\\/app:«hunter2»@db","bio":"long te',
      '[{"name":"TZ","value":"Oslo"},{"name":"DB_PASSWORD","meta":{},"value":"«hunter2»"},{"name":"PO',
      '[{"value":"«hunter2»","path":"/password"},{"value":"kept","path":"/host"},{"val',
      '{"headers":[["accept","*/*"],["authorization","«hunter2»"],["ho',
      '{"args":["deploy","--password","«hunter2»","pr',
      '{"kind":"Secret","data":«{"url":"YWJj"}»,"metadata":{"na',
      '{"grant_type":"authorization_code","code":"«abc»","redir',
      '{&quot;user&quot;:&quot;ada&quot;,&quot;password&quot;:&quot;«sword fish»&quot;,&quot;pin&quot;:«1234»}',
      '{"body":"{\\u0022password\\u0022:\\u0022«swordfish»\\u0022}","bio":"long te',
      'POST /login "{\\x22password\\x22:\\x22«swordfish»\\x22}" 200',
      'The request {"user":"ada","password":"«hunter2»"} failed',
    ],
    'texts with a secret of a known shape': [
      'failed with Bearer «mF_9.B5f-4.1JqM» at hop 2',
      `sent basic «${btoa('ada:hunter2')}», and got a 401`,
      `pasted «${JWT}». Sorry`,
      `«${JWT.slice(0, 30)}»`,
      `before «${buildPemMarker('RSA PRIVATE KEY', 'BEGIN')}\nabc\n${buildPemMarker('RSA PRIVATE KEY', 'END')}» after`,
      `cut off: «${buildPemMarker('OPENSSH PRIVATE KEY', 'BEGIN')}\\nabc»`,
      `«${buildToken('annals_key_', 43)}»`,
      `the admin token «${buildToken('annals_', 32)}» leaked`,
      `id «${buildToken('AKIA', 16).toUpperCase()}», in a log`,
      ...['ghp_', 'gho_', 'ghs_', 'github_pat_', 'xoxb-', 'xapp-', 'sk_live_', 'rk_test_', 'whsec_'].map(
        (prefix) => `(«${buildToken(prefix, 36)}»)`,
      ),
      `confirm «pi_3Abc12345_secret_${buildToken('', 24)}» now`,
      `https://discord.com/api/webhooks/1234567890/«${buildToken('', 48)}»`,
      `https://hooks.slack.com/services/«T0/B0/${buildToken('', 24)}»`,
    ],
  }),
)('only the secret is replaced in %s', (_, texts) => {
  test.each(texts)('%j', expectOnlyMarkedRedacted);
});

test.each([
  ['/a?next=%2Fb%3Fjwt%3D1', '/a?next=%2Fb%3Fjwt%3D%5BREDACTED%5D'],
  ['dsn=redis%3A%2F%2F%3Ahunter2%40cache&a=1', 'dsn=redis%3A%2F%2F%3A%5BREDACTED%5D%40cache&a=1'],
  ['data=%7B%22pin%22%3A%221234%22%7D', 'data=%7B%22pin%22%3A%22%5BREDACTED%5D%22%7D'],
])('the percent-encoded secret in %s is redacted', (text, redacted) => {
  expect(redactor.redactText(text)).toBe(redacted);
});

test.each([
  'The bearer of this letter asked for a password reset',
  'Bearer authentication failed on the Basic plan, with basic information',
  'https://example.org/a@b?page=2',
  'https://example.org:8443/users/ada@example.org',
  'http://[::1]:8080/@ada',
  'git@example.org:team/app.git and ssh://git@example.org/app',
  '/token/1?q=100%+sure&code=SUMMER10&key=name',
  'arn:aws:secretsmanager:eu-north-1:123456789012:secret:prod/db-AbCdEf',
  'apikey:42',
  'scopes: secrets:read token:write',
  'Invalid token: signature has expired',
  'Password: must be at least 8 characters',
  'Failed to read secret: permission denied',
  'InvalidTokenError: malformed',
  'cat: /etc/passwd: Permission denied',
  'Authorization: denied',
  'authorization: user ada may not read this report',
  'passwd[123]: password changed for ada',
  'Failed to get secret: secrets "db" not found',
  'SELECT 1 FROM a JOIN b ON a.token = b.token WHERE a.id = 7',
  'INSERT INTO users (name, password) VALUES ($1, $2), (:name, NULL)',
  'image: vault-secret:1.4',
  'ENV API_TOKEN $API_TOKEN',
  'input_tokens=812 max_tokens=4096 pass=12 fail=0',
  'Total tokens: 812',
  'Gift card: 50',
  'Boarding pass: A12',
  'password= user=ada',
  `password=*** token=null secret=\${SECRET} key=$API_KEY`,
  'UPDATE users SET password = $1 WHERE token = ?',
  'PWD=/home/ada',
  'mysql -u root -p shop',
  'docker run -p 8080:80 --user 1000:1000 app && mkdir -p a/b',
  'docker login --password-stdin registry.example --no-password x',
  'usage: login <user> <password> [host]',
  'Token::new(a)',
  '{"prompt":"Password:","retries":3,"bio":"long te',
  `${buildPemMarker('CERTIFICATE', 'BEGIN')}\nabc\n${buildPemMarker('CERTIFICATE', 'END')}`,
  `${buildToken('pk_live_', 24)} ${buildToken('task_live_', 24)} annals_removal_unfinished_seconds`,
  'Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0',
  '2026-09-10T09:30:00+02:00',
])('%j holds no secret, and is unchanged', (text) => {
  expect(redactor.redactText(text)).toBe(text);
});

test.each(['Ab', 'eyJ', 'ghp_', 'xoxb-', 'sk_live_'])(
  'a run of megabytes after %j does not overflow the stack',
  (prefix) => {
    const text = prefix.padEnd(7_000_000, 'a1');
    expect(redactor.redactValue({ text, MAILGUN_KEY: text, name: 'Gift card', value: text }).name).toBe('Gift card');
  },
);
