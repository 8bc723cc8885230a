// Keeps a page up to date for as long as its <main> has data-live. The page is fetched again and changed in place,
// so that the focus, a selection and scroll positions survive. Any other page keeps only its notice up to date.
// Every page also works without this script.

const REFRESH_MILLIS = 1000;
const NOTICE_MILLIS = 3000;
const PATIENCE_MILLIS = 15000;

const main = document.querySelector('main');
const toggle = document.getElementById('live');
const notice = document.getElementById('connection');

function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  // Whether a <details> is open is the reader's choice.
  for (const name of old.getAttributeNames()) {
    if (name !== 'open' && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name !== 'open' && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const freshIds = new Set([...fresh.children].map(child => child.id));
  for (const child of [...old.children]) {
    if (child.id && !freshIds.has(child.id)) child.remove();
  }
  let next = old.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    const kept = counterpart(wanted, next);
    if (!kept) {
      old.insertBefore(wanted, next);
      continue;
    }
    removeBetween(next, kept);
    if (kept instanceof Element) patch(kept, wanted);
    else if (kept.nodeValue !== wanted.nodeValue) kept.nodeValue = wanted.nodeValue;
    next = kept.nextSibling;
  }
  removeBetween(next, null);
}

/** Returns the node, from `node` on, that can become `wanted`: the one with its id, or else the very next. */
function counterpart(wanted, node) {
  if (wanted instanceof Element) {
    while (node && (!(node instanceof Element) || (wanted.id && node.id !== wanted.id))) node = node.nextSibling;
  }
  return node?.nodeName === wanted.nodeName && node.id === wanted.id ? node : null;
}

function removeBetween(node, end) {
  while (node !== end) {
    const following = node.nextSibling;
    node.remove();
    node = following;
  }
}

function isLive() {
  return main.hasAttribute('data-live');
}

function tell(text) {
  if (notice.textContent !== text) notice.textContent = text;
  const label = text ? 'Stale' : 'Live';
  if (toggle.textContent !== label) toggle.textContent = label;
  toggle.hidden = !isLive();
}

async function get(address) {
  const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
  if (response.status >= 500) throw new Error(`status ${response.status}`);
  return response;
}

/** Returns the fresh page's notice. */
async function refresh() {
  const response = await get(location.href);
  if (response.redirected) {
    location.reload();
    return '';
  }
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  patch(main, page.querySelector('main'));
  document.title = page.title;
  return page.getElementById('connection').textContent;
}

/** The page stays even if the session has ended, since it may hold a half-filled form. */
async function fetchNotice() {
  const response = await get('/ui/notice');
  return response.ok && !response.redirected ? response.text() : '';
}

async function follow() {
  tell(notice.textContent);
  for (;;) {
    await new Promise(resolve => setTimeout(resolve, isLive() ? REFRESH_MILLIS : NOTICE_MILLIS));
    if (document.hidden || toggle.ariaPressed === 'false') continue;
    try {
      tell(await (isLive() ? refresh() : fetchNotice()));
    } catch {
      tell('The coordinator does not answer, so this page may be out of date. Trying again.');
    }
  }
}

toggle.addEventListener('click', () => {
  toggle.ariaPressed = String(toggle.ariaPressed === 'false');
});
follow();
