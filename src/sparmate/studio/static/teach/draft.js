// A plan while it is being drawn. A platform has stops, and each of its assets may be aimed at one of them.

const same = (one, other) => one.every((value, axis) => value === other[axis]);
const folded = (items, name) => items.find((item) => item.name.toLowerCase() === name.toLowerCase());

/** The waypoints that lead to the first target. */
const wayIn = (stops) => stops.slice(0, Math.max(stops.findIndex((stop) => stop.site), 0));

/** The stops up to the last target, if all after it are the way in, backwards. */
function withoutWayBack(stops) {
  const last = stops.findLastIndex((stop) => stop.site);
  const [there, back] = [wayIn(stops).reverse(), last < 0 ? [] : stops.slice(last + 1)];
  return there.length === back.length && there.every((stop, n) => same(stop.at, back[n].at)) && stops.slice(0, stops.length - back.length);
}

/** A plan in the form that `Draft.restore` takes. */
export function draftOf(plan, mission) {
  const sorties = plan.platforms.map(({ name, route, strikes }) => {
    const all = route.map((at) => ({ at, site: mission.sites.find((site) => same(site.at, at))?.name }));
    const made = strikes.filter(({ waypoint }) => all[waypoint]);
    for (const { target, waypoint } of made) all[waypoint].site = target;
    return { name, made, all, stops: all.filter((stop, n) => stop.site || (n > 0 && n < route.length - 1)) };
  });
  const retrace = sorties.every(({ stops }) => withoutWayBack(stops));
  return {
    retrace,
    sorties: sorties.map(({ name, made, all, stops }) => {
      const aims = [];
      for (const { asset, waypoint } of made) aims[asset] = stops.indexOf(all[waypoint]);
      return { name, aims, stops: retrace ? withoutWayBack(stops) : stops };
    }),
  };
}

export class Draft {
  constructor(mission) {
    this.mission = mission;
    this.sorties = mission.platforms.map((platform) => ({ platform }));
    this.restore();
  }

  get isEmpty() {
    return this.sorties.every(({ stops }) => !stops.length);
  }

  route({ platform, stops }) {
    return [platform.at, ...[...stops, ...(this.retrace ? wayIn(stops).reverse() : [])].map((stop) => stop.at), platform.at];
  }

  toPlan() {
    const strikes = ({ aims, stops }) => aims.flatMap((stop, asset) => (stop ? { asset, target: stop.site, waypoint: stops.indexOf(stop) + 1 } : []));
    return { platforms: this.sorties.map((sortie) => ({ name: sortie.platform.name, route: this.route(sortie), strikes: strikes(sortie) })) };
  }

  addWaypoint(sortie, [x, y], index = sortie.stops.length) {
    const stop = { at: [x, y, (sortie.stops[index - 1] ?? sortie.platform).at[2]] };
    sortie.stops.splice(index, 0, stop);
    return stop;
  }

  /** The stop at a site, which joins the route at `index` if it is not on it yet. */
  stopAt(sortie, site, index = sortie.stops.length) {
    if (!sortie.stops.some((stop) => stop.site === site.name)) sortie.stops.splice(index, 0, { at: site.at, site: site.name });
    return sortie.stops.find((stop) => stop.site === site.name);
  }

  /** Flies to a site, and aims at it the free asset with the best chance. */
  strike(sortie, site) {
    const stop = this.stopAt(sortie, site);
    const chances = sortie.platform.assets.map((weapon, n) => (sortie.aims[n] ? 0 : site.chances[weapon]));
    if (Math.max(...chances) > 0) sortie.aims[chances.indexOf(Math.max(...chances))] = stop;
    return stop;
  }

  /** The order of the route never changes. A new target takes the place of one that nothing else is aimed at. */
  aim(sortie, asset, site) {
    const { stops, aims } = sortie;
    const [before, known] = [aims[asset], stops.length];
    const after = before ? stops.indexOf(before) : stops.findLastIndex((stop) => stop.site);
    aims[asset] = site ? this.stopAt(sortie, site, after < 0 ? undefined : after + 1) : null;
    if (before && stops.length > known && !aims.includes(before)) this.remove(sortie, before);
  }

  remove(sortie, stop) {
    sortie.stops = sortie.stops.filter((other) => other !== stop);
    sortie.aims = sortie.aims.map((aim) => (aim === stop ? null : aim));
  }

  /** Plain data for `restore`: the undo list and the browser's storage hold it. */
  store() {
    const sorties = this.sorties.map(({ platform, stops, aims }) => ({ name: platform.name, stops: structuredClone(stops), aims: aims.map((aim) => stops.indexOf(aim)) }));
    return { retrace: this.retrace, sorties };
  }

  /** Fits a stored draft to the mission as it is now. A stop follows its target, or stays as a waypoint if that is gone. */
  restore({ retrace = true, sorties = [] } = {}) {
    const { targets, threats, size } = this.mission;
    const fitted = (stop) => {
      const site = stop.site && folded([...targets, ...threats.filter(({ kind }) => kind)], stop.site);
      return site ? { at: site.at, site: site.name } : { at: stop.at.map((value, axis) => (value < size[axis] - 0.5 ? value : size[axis] - 1)) };
    };
    this.retrace = retrace; // whether platforms come home by the waypoints that led to their first target
    for (const sortie of this.sorties) {
      const stored = folded(sorties, sortie.platform.name) ?? { stops: [], aims: [] };
      sortie.stops = stored.stops.map(fitted);
      sortie.aims = sortie.platform.assets.map((_, asset) => sortie.stops[stored.aims[asset]]).map((stop) => (stop?.site ? stop : null));
    }
  }
}
