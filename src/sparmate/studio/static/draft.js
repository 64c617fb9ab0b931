// A plan while it is being drawn. A platform has stops, and each of its assets may be aimed at one of them.

export class Draft {
  constructor(mission, plan) {
    this.mission = mission;
    this.retrace = !plan; // whether platforms come home by the waypoints that led to their first target
    this.sorties = mission.platforms.map((platform) => {
      const { route = [], strikes = [] } = plan?.platforms.find(({ name }) => name === platform.name) ?? {};
      const stops = route.map((at) => ({ at }));
      const aims = platform.assets.map(() => null);
      for (const { asset, target, waypoint } of strikes) aims[asset] = Object.assign(stops[waypoint], { site: target });
      return { platform, aims, stops: stops.filter((stop, n) => stop.site || (n > 0 && n < route.length - 1)) };
    });
  }

  get isEmpty() {
    return this.sorties.every(({ stops }) => !stops.length);
  }

  route({ platform, stops }) {
    const wayIn = this.retrace ? stops.slice(0, Math.max(stops.findIndex((stop) => stop.site), 0)) : [];
    return [platform.at, ...[...stops, ...wayIn.reverse()].map((stop) => stop.at), platform.at];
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

  /** The stop at a site, which joins the route's end if it is not on it yet. */
  stopAt(sortie, site) {
    if (!sortie.stops.some((stop) => stop.site === site.name)) sortie.stops.push({ at: site.at, site: site.name });
    return sortie.stops.find((stop) => stop.site === site.name);
  }

  /** Flies to a site, and aims at it the free asset with the best chance. */
  strike(sortie, site) {
    const stop = this.stopAt(sortie, site);
    const chances = sortie.platform.assets.map((weapon, n) => (sortie.aims[n] ? 0 : site.chances[weapon]));
    if (Math.max(...chances) > 0) sortie.aims[chances.indexOf(Math.max(...chances))] = stop;
    return stop;
  }

  aim(sortie, asset, site) {
    const before = sortie.aims[asset];
    sortie.aims[asset] = site ? this.stopAt(sortie, site) : null;
    if (before && !sortie.aims.includes(before)) this.remove(sortie, before);
  }

  remove(sortie, stop) {
    sortie.stops = sortie.stops.filter((other) => other !== stop);
    sortie.aims = sortie.aims.map((aim) => (aim === stop ? null : aim));
  }

  /** Plain data for `restore`: the undo list and the browser's storage hold it. */
  store() {
    return { retrace: this.retrace, sorties: this.sorties.map(({ stops, aims }) => ({ stops: structuredClone(stops), aims: aims.map((aim) => stops.indexOf(aim)) })) };
  }

  restore({ retrace, sorties }) {
    this.retrace = retrace;
    sorties.forEach(({ stops, aims }, n) => Object.assign(this.sorties[n], { stops, aims: aims.map((index) => stops[index] ?? null) }));
  }
}
