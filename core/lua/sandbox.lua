-- Takes from Lua's library what is unsafe, and replaces what would vary between runs.
-- luacheck: globals next math.random math.randomseed table.sort
local random_bits, sorted_keys = ...
local raw_next, rawget, rawequal, type, move, sort = next, rawget, rawequal, type, table.move, table.sort

for _, name in ipairs { "load", "loadfile", "dofile", "collectgarbage", "warn" } do
  _G[name] = nil
end

-- For each table that `next` has seen: its `keys`, the `place` of each among them, and the `first`
-- that may still be there. Keys that were added since are looked for only when these run out.
local orders = setmetatable({}, { __mode = "k" })

-- A cleared key keeps its place until keys are added again, since a traversal may stand on it.
local function add_new_keys(t, order)
  local old, place, first, new = order.keys, order.place, order.first, {}
  for key in raw_next, t do
    local at = place[key]
    if not (at and at >= first and rawequal(old[at], key)) then
      new[key] = true
    end
  end
  if raw_next(new) == nil then
    return false
  end
  local keys, count = {}, 0
  place = {}
  for _, list in ipairs { old, sorted_keys(new) } do
    for i, key in ipairs(list) do
      if list ~= old or i >= first and rawget(t, key) ~= nil then
        count = count + 1
        keys[count] = key
      end
      place[key] = count
    end
  end
  order.keys, order.place, order.first = keys, place, 1
  return true
end

function next(t, key)
  if type(t) ~= "table" then
    error("bad argument #1 to 'next' (table expected, got " .. type(t) .. ")", 2)
  end
  local order = orders[t]
  if not order then
    if raw_next(t) == nil then
      return nil
    end
    order = { keys = {}, place = {}, first = 1 }
    orders[t] = order
  end
  local after = key == nil and 0 or order.place[key]
  if after then
    local keys = order.keys
    for i = after < order.first and order.first or after + 1, #keys do
      local value = rawget(t, keys[i])
      if value ~= nil then
        order.first = key == nil and i or order.first
        return keys[i], value
      end
    end
    order.first = key == nil and #keys + 1 or order.first
  end
  if add_new_keys(t, order) then
    return next(t, key)
  elseif not after then
    error("invalid key to 'next'", 2)
  end
  return nil
end

-- Lua's sort takes pivots from the clock, which would show in the order of ties.
function table.sort(list, less)
  if type(list) ~= "table" or (less and type(less) ~= "function") then
    error("bad argument to 'sort' (it takes a table, and perhaps a function)", 2)
  elseif not less and type(list[1]) ~= "table" then
    return sort(list)
  end
  less = less or function(a, b) return a < b end
  local items, order = move(list, 1, #list, 1, {}), {}
  for i = 1, #list do
    order[i] = i
  end
  sort(order, function(i, j)
    if i < j then
      return not less(items[j], items[i])
    end
    return i > j and less(items[i], items[j])
  end)
  for place, i in ipairs(order) do
    list[place] = items[i]
  end
end

function math.random(low, high)
  if not low then
    return (random_bits() >> 10) * 2.0 ^ -53
  elseif low == 0 and not high then
    low, high = math.mininteger, math.maxinteger
  elseif not high then
    low, high = 1, low
  end
  low, high = math.tointeger(low), math.tointeger(high)
  if not (low and high and low <= high) then
    error("bad argument to 'random' (it takes whole numbers, the lower first)", 2)
  end
  if high - low + 1 > 0 then
    return low + random_bits() % (high - low + 1)
  end
  while true do -- the range is over half of all integers
    local draw = random_bits() << 32 ~ random_bits()
    if low <= draw and draw <= high then
      return draw
    end
  end
end

-- Chooses among the streams of the run's seed.
function math.randomseed(stream)
  random_bits(math.floor(stream or 0))
end
