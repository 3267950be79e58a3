use glam::Vec3;
use riposte_navigation::{LinkKind, LinkKinds, NavArea, NavLink, Navmesh, Route};

use crate::site::Site;

fn kinds(route: &Route) -> Option<Vec<LinkKind>> {
    route.arrives.then(|| route.corners.iter().filter_map(|it| Some(it.link?.kind)).collect())
}

fn length(from: [f32; 3], route: &Route) -> f32 {
    let corners =
        Vec::from_iter([from.into()].into_iter().chain(route.corners.iter().map(|it| it.position)));
    corners.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

#[test]
fn the_bake_finds_drops_and_jumps_within_their_limits() {
    use LinkKind::{Drop, Jump};
    for (height, up, down) in [
        (0.9, Some(vec![Jump]), Some(vec![Drop])),
        (2.8, None, Some(vec![Drop])),
        (3.3, None, None),
    ] {
        let mut site = Site::with_floor(20.0);
        site.block([0.0; 3], [3.0, height, 3.0]);
        let (ground, top) = ([6.0, 0.0, 1.0], [0.0, height, 0.0]);
        assert_eq!(kinds(&site.baked().route(ground, top, LinkKinds::ALL)), up);
        assert_eq!(kinds(&site.route(top, ground, LinkKinds::WALKED)), down);
        assert_eq!(kinds(&site.route(ground, top, LinkKinds::WALKED)), None);
    }
    for (gap, has_wall, expected) in [
        (1.0, false, Some(vec![Jump])),
        (1.9, false, Some(vec![Jump])),
        (2.4, false, None),
        (1.9, true, None),
    ] {
        let mut site = Site::new();
        site.add(Vec3::ZERO, |_: &mut Navmesh| {});
        for side in [-1.0, 1.0] {
            site.block([side * (gap / 2.0 + 2.0), -1.0, 0.0], [4.0, 1.0, 4.0]);
        }
        if has_wall {
            site.block([0.0, 1.7, 0.0], [0.05, 3.0, 9.0]);
        }
        assert_eq!(
            kinds(&site.baked().route([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0], LinkKinds::ALL)),
            expected,
            "{gap} m"
        );
    }
}

#[test]
fn a_link_that_is_placed_by_hand_leads_where_and_when_it_should() {
    let mut site = Site::with_floor(20.0);
    site.block([0.0; 3], [4.0, 6.0, 4.0]);
    let ladder = site.add(Vec3::X * 2.0, |it: &mut NavLink| {
        (it.kind, it.start, it.end) = (LinkKind::Ladder, Vec3::X * 0.5, Vec3::new(-0.5, 6.0, 0.0))
    });
    let (ground, top) = ([-6.0, 0.0, 0.0], [0.0, 6.0, 0.0]);
    let both = |site: &mut Site| {
        [(ground, top), (top, ground)]
            .map(|(from, to)| kinds(&site.run(1).route(from, to, LinkKinds::ALL)))
    };
    assert_eq!(both(&mut site), [Some(vec![LinkKind::Ladder]), Some(vec![LinkKind::Ladder])]);
    site.edit(ladder, |it: &mut NavLink| it.both_ways = false);
    assert_eq!(both(&mut site), [Some(vec![LinkKind::Ladder]), None]);
    site.edit(ladder, |it: &mut NavLink| it.max_radius = 0.3);
    assert_eq!(both(&mut site), [None, None]);
}

#[test]
fn a_goal_out_of_reach_gets_the_nearest_approach() {
    let mut site = Site::with_floor(60.0);
    site.block([0.0; 3], [6.0, 2.0, 6.0]);
    for (goal, nearest) in [
        ([0.0, 2.0, -2.5], [0.0, 0.0, -3.5]),
        ([2.0, 0.0, 0.5], [3.5, 0.0, 0.5]),
        ([99.0, 0.0, 3.0], [29.5, 0.0, 3.0]),
    ] {
        let route = site.baked().route([-9.0, 0.0, 20.0], goal, LinkKinds::ALL);
        let end = route.corners[route.corners.len() - 1].position;
        assert!(!route.arrives && end.distance(nearest.into()) < 0.2, "{end} for {goal:?}");
    }
}

#[test]
fn a_dear_area_is_gone_round_if_that_pays_and_a_road_is_followed() {
    let (from, to) = ([0.0, 0.0, -8.0], [0.0, 0.0, 8.0]);
    for (cost, walkable, expected) in [(1.2, true, 16.0), (10.0, true, 18.5), (1.0, false, 18.8)] {
        let mut site = Site::with_floor(30.0);
        site.add(Vec3::ZERO, |it: &mut NavArea| {
            (it.size, it.cost, it.walkable) = (Vec3::new(8.0, 1.0, 4.0), cost, walkable)
        });
        let found = length(from, &site.baked().route(from, to, LinkKinds::ALL));
        assert!((found - expected).abs() < 0.5, "{found} m at {cost}");
    }
    let mut site = Site::with_floor(30.0);
    site.add(Vec3::X * 3.0, |it: &mut NavArea| {
        (it.size, it.cost) = (Vec3::new(2.0, 1.0, 30.0), 0.2)
    });
    assert!(
        site.baked().route(from, to, LinkKinds::ALL).corners.iter().any(|it| it.position.x > 1.8)
    );
}

#[test]
fn a_way_round_a_block_is_nearly_the_shortest() {
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..30 {
        let (mut site, x, half) =
            (Site::with_floor(40.0), random.f32() * 10.0 - 5.0, 1.0 + random.f32() * 4.0);
        site.block([x, 0.0, 0.0], [2.0 * half, 4.0, 2.0]);
        let (from, to) = ([x + 0.5, 0.0, -12.0], [x + 0.5, 0.0, 12.0]);
        let (route, shortest) = (
            site.baked().route(from, to, LinkKinds::NONE),
            2.8 + 2.0 * Vec3::new(half, 0.0, 10.6).length(),
        );
        assert!(length(from, &route) < 1.03 * shortest && route.corners.len() <= 5, "{route:?}");
    }
}

#[test]
fn a_link_is_mirrored_and_scaled_with_its_group() {
    use riposte_world::Transform;
    for scale in [Vec3::new(-1.0, 1.0, 1.0), Vec3::new(1.0, 1.0, -1.0), Vec3::splat(2.0)] {
        let mut site = Site::new();
        let group = site.add(Vec3::ZERO, |it: &mut Transform| it.scale = scale);
        let ladder = site.add(Vec3::X, |it: &mut NavLink| it.end = Vec3::new(2.0, 3.0, 1.0));
        site.edit(ladder, |it: &mut Transform| it.scale = Vec3::new(0.5, 3.0, 0.1));
        site.world.set_parent(ladder, Some(group)).unwrap();
        let (link, _) = riposte_navigation::Link::placed(&site.world)[0];
        assert_eq!(
            [link.start, link.end],
            [Vec3::new(1.0, 0.0, -1.0) * scale, Vec3::new(3.0, 3.0, 1.0) * scale]
        );
    }
}
