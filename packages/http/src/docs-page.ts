// The routes as one page, with no script and nothing fetched from anywhere.
import { hash } from 'node:crypto';
import type { z } from 'zod';
import { answersOf, type JsonSchema, jsonSchemaOf, whoMayCall } from './openapi.ts';
import type { Route } from './route.ts';

const STYLE = `:root{color-scheme:light dark}body{font:16px/1.5 system-ui,sans-serif;max-width:60rem;margin:2rem auto;padding:0 1rem}
section{border-top:1px solid #8886;margin-top:2rem}table{border-collapse:collapse;width:100%}h3{font-size:1rem;margin-bottom:.3rem}
td{padding:.2rem 1rem .2rem 0;vertical-align:top}td:first-child{white-space:nowrap;width:1%}summary{cursor:pointer}td table{margin-left:1rem}`;

export const DOCS_POLICY = `default-src 'none'; style-src 'sha256-${hash('sha256', STYLE, 'base64')}'; frame-ancestors 'none'`;

const text = (plain = ''): string => plain.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const table = (rows: readonly string[][]): string =>
  `<table>${rows.map((cells) => `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`).join('')}</table>`;

function describe(top: JsonSchema): string {
  const resolved = (given: unknown): JsonSchema => {
    const schema = given as JsonSchema;
    return { ...(schema.$ref && (top.$defs?.[schema.$ref.split('/').at(-1) ?? ''] as JsonSchema)), ...schema };
  };
  function kindOf(schema: JsonSchema): string {
    if (schema.anyOf && !schema.type) return schema.anyOf.map((one) => kindOf(resolved(one))).join(' or ');
    if (schema.items) return `list of ${kindOf(resolved(schema.items))}`;
    return schema.enum
      ? schema.enum.map((value) => `<code>${text(String(value))}</code>`).join(', ')
      : String(schema.type ?? 'any JSON');
  }
  function membersOf(schema: JsonSchema): string {
    const inner = schema.items ?? schema.anyOf?.[0];
    if (inner) return membersOf(resolved(inner));
    const rows = Object.entries(schema.properties ?? {}).map(([name, given]) => {
      const member = resolved(given);
      return [`<code>${text(name)}</code>`, `${text(member.description)} <i>${kindOf(member)}</i>${membersOf(member)}`];
    });
    return rows.length > 0 ? table(rows) : '';
  }
  return membersOf(resolved(top));
}

const input = (title: string, schema?: z.ZodType): string =>
  schema ? `<h3>${title}</h3>${describe(jsonSchemaOf(schema, 'input'))}` : '';
const anchorOf = ({ method, path }: Route): string => `${method}${path}`.toLowerCase().replace(/\W+/g, '-');
const nameOf = ({ method, path }: Route): string => `<code>${method} ${text(path.replace(/:(\w+)/g, '{$1}'))}</code>`;

function sectionOf(route: Route): string {
  const answers = Object.entries(answersOf(route)).map(([status, { description, schema }]) => [
    status,
    schema
      ? `<details><summary>${text(description)}</summary>${describe(jsonSchemaOf(schema, 'output'))}</details>`
      : text(description),
  ]);
  return `<section id="${anchorOf(route)}"><h2>${nameOf(route)}</h2>
<p>${text(route.summary)}. ${text(route.description)} ${text(whoMayCall(route))}</p>
${input('Parameters', route.query)}${input('Body', route.body)}${route.bytes ? `<h3>Body</h3><p>${text(route.bytes.description)}</p>` : ''}
<h3>Answers</h3>${table(answers)}</section>`;
}

export function docsPage(routes: readonly Route[]): string {
  const contents = routes.map((route) => [`<a href="#${anchorOf(route)}">${nameOf(route)}</a>`, text(route.summary)]);
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Annals API</title><style>${STYLE}</style><main><h1>Annals API</h1>
<p>Send a token as <code>Authorization: Bearer TOKEN</code>. Tools can read <a href="openapi.json">openapi.json</a>.</p>
<nav>${table(contents)}</nav>${routes.map(sectionOf).join('\n')}</main></html>`;
}
