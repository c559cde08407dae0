-- Each flow's longest wait at each change of cell.
SELECT ue, flow, attempt, failure, from_ms, to_ms, stall_ms FROM stalls
WHERE run = :run AND ue BETWEEN :first_ue AND :last_ue AND coalesce(to_ms, :end_ms) >= :since_ms AND from_ms <= :until_ms + 1000
LIMIT 30000;
SELECT 'Thinned to the first 30,000 stalls.' WHERE :rows = 30000
UNION ALL SELECT printf('Stalls are those of UEs %d to %d, from %g to %g s; --ue and --from choose others.', :first_ue, :last_ue, :since_ms / 1e3, :until_ms / 1e3)
WHERE :thinned ISNULL AND (SELECT count(*) FROM stalls WHERE run = :run) > :rows;
