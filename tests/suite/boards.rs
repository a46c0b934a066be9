//! The helpers for board games, against plain enumeration.

use perfect_play::{Combinations, Error, Permutations, Placements, Symmetries};

#[test]
fn permutations_are_numbered_in_lexicographic_order() {
    for items in 0..=6 {
        let orders = Permutations::new(items).unwrap();
        let all =
            Vec::from_iter((0..orders.count()).map(|rank| Vec::from_iter(orders.unrank(rank))));
        assert!(all.is_sorted_by(|a, b| a < b) && all.len() == (1..=items).product::<usize>());
        for (rank, order) in all.iter().enumerate() {
            assert!((0..items as u8).all(|item| order.contains(&item)) && order.len() == items);
            assert_eq!(orders.rank(order.iter().copied()), rank);
            let inversions =
                (0..items).flat_map(|b| (0..b).filter(move |&a| order[a] > order[b])).count();
            assert_eq!(
                &Vec::from_iter(orders.unrank_with_parity(rank / 2, inversions % 2 == 1)),
                order
            );
        }
    }
    let most = Permutations::new(16).unwrap();
    assert!(most.unrank(most.count() - 1).eq((0..16).rev()));
    assert!(matches!(Permutations::new(17), Err(Error::Invalid { .. })));
}

#[test]
fn combinations_are_numbered_in_the_order_of_their_bitboards() {
    for (cells, chosen) in (0..=7).flat_map(|cells| (0..=9).map(move |chosen| (cells, chosen))) {
        let sets = Combinations::new(cells, chosen).unwrap();
        let all =
            Vec::from_iter((0..1_u64 << cells).filter(|set| set.count_ones() as usize == chosen));
        assert_eq!(Vec::from_iter((0..sets.count()).map(|rank| sets.unrank(rank))), all);
        assert!(all.iter().map(|&set| sets.rank(set)).eq(0..all.len()));
    }
    let most = Combinations::new(64, 32).unwrap();
    assert_eq!(
        (most.count(), most.unrank(most.count() - 1)),
        (1_832_624_140_942_590_534, u64::MAX << 32)
    );
    assert_eq!(most.rank(u64::MAX << 32), most.count() - 1);
    assert!(matches!(Combinations::new(65, 1), Err(Error::Invalid { .. })));
}

#[test]
fn each_placement_has_one_number() {
    let boards = Placements::new(7, [2, 0, 1, 3]).unwrap();
    assert_eq!(boards.count(), 21 * 5 * 4);
    for rank in 0..boards.count() {
        let placement = boards.unrank(rank);
        let all = placement.iter().fold(0, |all, set| all | set);
        assert_eq!(
            (placement.map(u64::count_ones), all.count_ones(), all >> 7),
            ([2, 0, 1, 3], 6, 0)
        );
        assert_eq!(boards.rank(placement), rank);
    }
    let chess = Placements::new(64, [1, 1, 2]).unwrap();
    assert_eq!(chess.unrank(chess.rank([1 << 62, 1, 1 << 63 | 2])), [1 << 62, 1, 1 << 63 | 2]);
    assert_eq!(Placements::new(3, [2, 2]).unwrap().count(), 0);
    assert!(matches!(Placements::new(64, [16, 16, 16]), Err(Error::Invalid { .. })));
}

/// The counts are those of Burnside's lemma, for cells of two colours.
#[test]
fn symmetries_leave_one_board_of_each_class() {
    let ring = || (1..10).chain([0]).collect::<Vec<_>>();
    let groups = [
        (Symmetries::rectangle(3, 3), 9, 102),
        (Symmetries::rectangle(2, 5), 10, 288),
        (Symmetries::mirror(3, 3), 9, 288),
        (Symmetries::generated_by([ring()]).unwrap(), 10, 108),
        (Symmetries::generated_by([ring(), (0..10).rev().collect()]).unwrap(), 10, 78),
    ];
    for (group, cells, classes) in groups {
        let list = |set: u16| Vec::from_iter((0..cells).map(|cell| set >> cell & 1));
        assert_eq!(
            (0..1 << cells).filter(|&set| group.least(&list(set)) == list(set)).count(),
            classes
        );
        assert_eq!(
            (0..1_u16 << cells).filter(|&set| group.least_bitboards([set]) == [set]).count(),
            classes
        );
        for pair in (0..1_u16 << cells)
            .step_by(7)
            .map(|set| [set, (set.wrapping_mul(77) % (1 << cells)) & !set])
        {
            let image = |sources: &[usize]| {
                pair.map(|set| (0..cells).map(|cell| (set >> sources[cell] & 1) << cell).sum())
            };
            let least: [u16; 2] = group.permutations().map(image).min().unwrap();
            assert_eq!(group.least_bitboards(pair), least);
            assert_eq!(group.least_bitboards(pair.map(u64::from)), least.map(u64::from));
        }
    }
    assert_eq!(Symmetries::mirror(1, 2).least(&[2, 1, 0]), [1, 2, 0]);
}

#[test]
fn lists_that_are_no_permutations_are_refused() {
    let refusal = |lists: &[&[usize]]| Symmetries::generated_by(lists).unwrap_err().to_string();
    assert!(refusal(&[&[1, 0], &[1, 1]]).contains("permutation 2"));
    assert!(refusal(&[&[1, 2]]).contains("counting from 0"));
    assert!(refusal(&[&[1, 0], &[0, 1, 2]]).contains("2 cells"));
    assert!(refusal(&[&[1, 2, 3, 4, 5, 6, 7, 0], &[1, 0, 2, 3, 4, 5, 6, 7]]).contains("10,000"));
}
