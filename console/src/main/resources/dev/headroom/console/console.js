// The views. The address after # says which one shows, and never starts a write.
import uPlot from './uPlot.esm.js';
import {actionButton} from './actions.js';
import {amount, get, given, h, index, say, signed, time, units} from './common.js';

const main = document.querySelector('main');
const search = document.getElementById('search');
let allowed = [];
let shows = 0;

const link = (text, fields) => h('a', {href: '#' + new URLSearchParams(given(fields))}, text);
const requestLink = (id, tenant) => id && link(id, {view: 'request', id, tenant});
const nameOf = counter => [counter.name, counter.key, counter.lotName].filter(Boolean).join(' / ');
const counterLink = (counter, tenant) =>
  link(nameOf(counter), {view: 'counter', name: counter.name, key: counter.key, kind: counter.kind, at: counter.window?.start, lot: counter.lotName, tenant});
const heading = (text, detail) => h('h1', {tabIndex: -1}, text, detail && h('small', {}, detail));
const action = (name, subject, target) => allowed.includes(name) && actionButton(name, subject, target, show);
const tiles = facts => h('dl', {}, Object.entries(given(facts)).map(([name, value]) =>
  h('div', {}, h('dt', {}, name), h('dd', {}, value))));

const number = cell => Object.assign(cell, {className: 'number'});
const prose = cell => Object.assign(cell, {className: 'prose'});

/** A table of a listing's first part, with a button that adds the next. `columns` maps a title to its cell. */
function listing({title, first, next, columns, empty, className = '', onItems}) {
  const cells = Object.values(columns);
  const rows = h('tbody');
  const none = h('p', {}, empty);
  const table = h('div', {className: 'scroll', tabIndex: 0, role: 'region', ariaLabel: title},
    h('table', {}, h('thead', {}, h('tr', {}, Object.entries(columns).map(([name, cell]) =>
      h('th', {className: cell.className ?? ''}, name)))), rows));
  const more = h('button', {}, 'Show more');

  function add(page) {
    rows.append(...page.items.map(item =>
      h('tr', {}, cells.map(cell => h('td', {className: cell.className ?? ''}, cell(item))))));
    table.hidden = !rows.children.length;
    none.hidden = !table.hidden || Boolean(page.next);
    more.hidden = !page.next;
    more.onclick = () => {
      more.onclick = null;
      next(page.next).then(add, failure => {
        say(failure.message, true);
        add({items: [], next: page.next});
      });
    };
    onItems?.(page.items);
  }

  add(first);
  return h('section', {className}, h('h2', {}, title), table, none, more);
}

/** Returns a chart of what was available, and the function that gives it older entries. */
function chart(level, readAt) {
  const box = h('div', {className: 'chart', role: 'img', ariaLabel: 'Available over time. The history has the same figures.'});
  const color = name => () => getComputedStyle(box).getPropertyValue(name);
  const axis = {stroke: color('--soft'), grid: {stroke: color('--line'), width: 1}, ticks: {show: false}};
  const times = [Date.parse(readAt) / 1000];
  const values = [Number(level.balance.available)];
  const span = h('p');
  let plot;
  new ResizeObserver(() => {
    const size = {width: box.clientWidth, height: 220};
    if (!box.isConnected) return plot?.destroy();
    plot ??= new uPlot({
      ...size,
      axes: [axis, {...axis, size: 64}],
      scales: {y: {range: (plot, least, most) => [0, most * 1.1 || 1]}},
      series: [{label: 'Time'}, {
        label: 'Available', stroke: color('--accent'), fill: '#4d8dff22', width: 2,
        paths: uPlot.paths.stepped({align: 1}), points: {show: false},
      }],
    }, [times, values], box);
    plot.setSize(size);
  }).observe(box);

  function addOlder(entries) {
    for (const entry of entries) {
      // Instances' clocks may differ a little, and the chart needs its times in order.
      times.unshift(Math.min(times[0], Date.parse(entry.at) / 1000));
      values.unshift(Number(entry.balance.available));
    }
    span.textContent = `Through the latest ${times.length - 1} changes, which the history below lists.`;
    plot?.setData([times, values]);
  }

  return [h('section', {}, h('h2', {}, 'Available over time'), span, box), addOlder];
}

const VIEWS = {
  async search({q, name, tenant}) {
    const find = after => get('counters', {key: q, name, tenant, after});
    const [first, found] = await Promise.all([
      find(), q && get('request', {id: q, tenant}).catch(failure => failure.status === 404 ? null : Promise.reject(failure))]);
    return [
      heading(q ? `Search for ${q}` : 'Counters'),
      found && h('section', {}, h('h2', {}, 'Request'), requestLink(q, tenant), ` ${found.request.operation}, ${found.request.state}`),
      listing({
        title: q ? 'Counters whose key begins so' : 'All counters', first, next: find, empty: 'None.',
        columns: {
          Counter: ({level}) => counterLink(level.counter, tenant),
          Kind: ({kind}) => kind,
          Available: number(({level}) => amount(level.balance.available)),
          Held: number(({level}) => amount(level.held)),
          'On hand': number(({level}) => level.counter.stock && amount(level.onHand)),
          Limit: number(({level}) => !level.counter.stock && amount(level.balance.limit)),
        },
      }),
    ];
  },

  async counter({name, key, kind, at, lot, tenant}) {
    let found;
    try {
      found = await get('counter', {name, key, kind, at, lot, tenant, max: 200});
    } catch (failure) {
      if (failure.field === 'kind') return VIEWS.search({q: key, name, tenant});
      throw failure;
    }
    const {level, level: {counter, balance}} = found;
    const address = {name, key, kind: found.kind, at, lot, tenant};
    const part = view => ({first: found[view], next: after => get(view, {...address, after, max: 200})});
    const request = item => requestLink(item.requestId, tenant);
    const actions = [...(counter.stock ? ['recount', 'write-off'] : ['set-limit', 'clear-limit']), balance.paused ? 'resume' : 'pause'];
    const summary = [
      h('div', {className: 'bar'},
        heading(nameOf(counter), [lot ? 'lot' : found.kind, tenant && `tenant ${tenant}`, `as of ${time(found.readAt)}`].filter(Boolean).join(' · ')),
        h('button', {onclick: () => show()}, 'Refresh'),
        actions.map(each => action(each, nameOf(counter), address))),
      tiles({
        Available: amount(balance.available),
        Paused: (balance.paused || units(balance.withheld) > 0n) && amount(balance.withheld),
        Held: amount(level.held),
        ...(counter.stock
          ? {'On hand': amount(level.onHand), Floor: !lot && amount(level.floor), Item: lot && counterLink({...counter, lotName: null}, tenant)}
          : {Used: amount(balance.used), Limit: amount(balance.limit), Resets: balance.resetsAt && time(balance.resetsAt)}),
      }),
    ];
    if (lot) {
      const claims = after => get('claims', {...address, after, max: 500});
      return [...summary, listing({
        title: 'Who has units of it', first: await claims(), next: claims, empty: 'Nobody.',
        columns: {Request: request, Amount: number(claim => amount(claim.amount)), 'Of which held': number(claim => amount(claim.held))},
      })];
    }
    const [plot, addOlder] = chart(level, found.readAt);
    return [
      ...summary,
      plot,
      listing({
        title: 'Who holds it', ...part('holds'), empty: 'Nobody.', className: 'half',
        columns: {
          Request: request,
          Amount: number(hold => amount(hold.amount)),
          Expires: hold => time(hold.expiresAt),
          ...(allowed.includes('release') && {Action: hold => action('release', hold.requestId, {id: hold.requestId, tenant})}),
        },
      }),
      listing({
        title: 'Rejected', ...part('rejections'), empty: 'No request.', className: 'half',
        columns: {
          Request: request,
          Asked: number(no => amount(no.shortfall.requested)),
          Available: number(no => amount(no.shortfall.available)),
          When: no => time(no.at),
        },
      }),
      found.lots.items.length > 0 && listing({
        title: 'Lots', ...part('lots'),
        columns: {
          Lot: each => each.name && link(each.name, {view: 'counter', ...address, lot: each.name}),
          Expires: each => time(each.expiresAt),
          Free: number(each => amount(each.left)),
          State: each => each.paused && 'paused',
        },
      }),
      listing({
        title: 'History', ...part('history'), empty: 'No change.', onItems: addOlder,
        columns: {
          When: entry => time(entry.at),
          Operation: entry => entry.operation,
          Request: request,
          Change: number(entry => signed(units(entry.limitChange) - units(entry.usedChange))),
          Available: number(entry => amount(entry.balance.available)),
          Note: prose(entry => entry.note),
        },
      }),
    ];
  },

  async request({id, tenant}) {
    const {request} = await get('request', {id, tenant});
    const lines = (title, items, columns) => items?.length > 0 && listing({
      title, first: {items}, columns: {Counter: line => counterLink(line.counter, tenant), ...columns}});
    const amounts = {Amount: number(line => amount(line.amount))};
    return [
      h('div', {className: 'bar'}, heading(id, 'request'), request.state === 'HELD' && action('release', id, {id, tenant})),
      tiles({
        Operation: request.operation,
        State: request.state,
        Reason: request.outcome.reason,
        Recorded: time(request.recordedAt),
        Expires: request.expiresAt && time(request.expiresAt),
        'Acts on': requestLink(request.originalId, tenant),
      }),
      request.note && h('section', {}, h('h2', {}, 'Note'), h('p', {}, request.note)),
      lines('Why it was rejected', request.outcome.shortfalls, {
        Asked: number(line => amount(line.requested)), Available: number(line => amount(line.available))}),
      lines('Asked for', request.lines, amounts),
      lines('Has now', request.standing, amounts),
      lines('Of these lots', request.claims.flatMap(({counter, lots}) =>
        lots.filter(each => each.lotName).map(each => ({counter: {...counter, lotName: each.lotName}, amount: each.amount}))), amounts),
    ];
  },

  async repairs() {
    const result = h('section', {}, h('p', {}, 'The check compares every counter of every tenant with its history. It reads the whole ledger, and locks nothing.'));
    const plan = after => get('repairs', {after, max: 500});
    const columns = {
      Counter: ({drift}) => counterLink(drift.counter, drift.tenant),
      Tenant: ({drift}) => drift.tenant,
      Steps: prose(({steps}) => steps.join('\n')),
      Action: ({drift, plan, steps}) => action('repair', nameOf(drift.counter), {plan, steps, tenant: drift.tenant}),
    };
    async function check() {
      say('Checking…');
      const first = await plan();
      result.replaceChildren(...listing({title: 'Counters that differ from their history', first, next: plan, columns, empty: 'None.'}).children);
      say('');
    }
    return [
      h('div', {className: 'bar'}, heading('Repairs'),
        h('button', {onclick: () => check().catch(failure => say(failure.message, true))}, 'Check all counters')),
      result,
    ];
  },
};

/** Shows the view of the present address, unless another has been asked for meanwhile. */
async function show(news = '') {
  const fields = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const view = Object.hasOwn(VIEWS, fields.view) ? fields.view : 'search';
  const turn = ++shows;
  for (const name of view === 'search' ? ['q', 'name', 'tenant'] : ['tenant']) {
    search.elements[name].value = fields[name] ?? '';
  }
  const [parts, failure] = await VIEWS[view](fields).then(parts => [parts], failure => [[], failure]);
  if (turn !== shows) return;
  main.replaceChildren(...parts.filter(Boolean));
  say([news, failure?.message].filter(Boolean).join(' '), Boolean(failure));
  (location.hash ? main.querySelector('h1') : search.elements.q)?.focus();
}

async function start() {
  allowed = (await index()).actions;
  document.getElementById('access').textContent = allowed.length ? '' : 'Read-only';
  search.onsubmit = event => {
    event.preventDefault();
    const address = link('', {view: 'search', ...Object.fromEntries(new FormData(search))}).hash;
    if (address === location.hash) show(); else location.hash = address;
  };
  addEventListener('hashchange', () => show());
  await show();
}

// In another site's frame, the page could be covered so that a click lands on Confirm.
if (window.top === window) {
  start().catch(failure => say(failure.message, true));
} else {
  say('The console does not run in a frame.', true);
}
