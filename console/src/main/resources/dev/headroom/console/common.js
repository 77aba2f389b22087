// Calls to the endpoint, and the few things that every view is built from.

const ENDPOINT = new URL('..', location.href).pathname.replace(/\/$/, '');
const DECIMALS = 8;

/** Makes an element. Strings become text nodes, so no key, id or note is ever read as HTML. */
export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(child => child != null && child !== false));
  return element;
}

export const given = fields => Object.fromEntries(Object.entries(fields).filter(([, value]) => value));

async function call(path, options) {
  const response = await fetch(ENDPOINT + path, {cache: 'no-store', ...options});
  const text = await response.text();
  // Numbers stay text, since an amount may have more digits than a double.
  const body = response.headers.get('Content-Type')?.includes('json') && text
    ? JSON.parse(text, (key, value, context) => typeof value === 'number' ? context?.source ?? String(value) : value)
    : null;
  if (!response.ok || !body) {
    const reason = body?.outcome?.reason && `Rejected: ${body.outcome.reason}`;
    const message = reason || body?.error || `The server answered ${response.status} without a result. Reload the page.`;
    throw Object.assign(new Error(message), {status: response.status, field: body?.field});
  }
  return body;
}

export const index = () => call('', {headers: {Accept: 'application/json'}});

export const get = (view, fields = {}) =>
  call(`/${view}?${new URLSearchParams(given(fields))}`, {headers: {Accept: 'application/json'}});

export async function post(action, fields) {
  const send = token => call(`/${action}`, {
    method: 'POST',
    headers: {'Content-Type': 'application/json', Accept: 'application/json', ...token},
    body: JSON.stringify(given(fields)),
  });
  try {
    return await send((await index()).writeHeaders);
  } catch (error) {
    // Spring Security's csrf.spa() takes only the cookie's value in a header, and nothing tells that in advance.
    const cookie = /(?:^|; )XSRF-TOKEN=([^;]+)/.exec(document.cookie);
    if (error.status !== 403 || !cookie) throw error;
    return send({'X-XSRF-TOKEN': decodeURIComponent(cookie[1])});
  }
}

/** Returns an amount as a whole number of its smallest unit, with which sums are exact. */
export function units(amount) {
  const [, digits, decimals = '', exponent = 0] = /^(-?\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(amount);
  return BigInt(digits + decimals) * 10n ** BigInt(DECIMALS - decimals.length + Number(exponent));
}

export function fromUnits(sum) {
  const digits = (sum < 0n ? -sum : sum).toString().padStart(DECIMALS + 1, '0');
  const whole = digits.slice(0, -DECIMALS).replace(/\B(?=(\d{3})+$)/g, ',');
  return (sum < 0n ? '-' : '') + `${whole}.${digits.slice(-DECIMALS)}`.replace(/\.?0*$/, '');
}

export const amount = text => fromUnits(units(text));

export const signed = sum => (sum > 0n ? '+' : '') + fromUnits(sum);

export function time(instant) {
  const date = new Date(instant);
  // The end of time stands for no deadline, and is more than a Date can hold.
  return instant && !isNaN(date) ? date.toLocaleString([], {dateStyle: 'medium', timeStyle: 'medium'}) : 'never';
}

export function say(message, isError = false) {
  Object.assign(document.getElementById('status'), {textContent: message, className: isError ? 'error' : ''});
}
