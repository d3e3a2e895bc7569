/** Starts an ordinary browser download, which streams straight to disk. */
export function download(href: string, name = ''): void {
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

export function saveAs(name: string, content: BlobPart): void {
  const url = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  download(url, name);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
