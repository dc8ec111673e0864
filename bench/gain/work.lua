-- Calls, tables, strings, sorting and garbage, repeated as often as the argument says.
local function fibonacci(n)
    if n < 2 then return n end
    return fibonacci(n - 1) + fibonacci(n - 2)
end

local function tree(depth)
    if depth == 0 then return {} end
    return {left = tree(depth - 1), right = tree(depth - 1)}
end

local function size(node)
    return node.left and 1 + size(node.left) + size(node.right) or 1
end

local function primes(limit)
    local crossed, count = {}, 0
    for i = 2, limit do
        if not crossed[i] then
            count = count + 1
            for j = i * i, limit, i do crossed[j] = true end
        end
    end
    return count
end

local function words(count)
    local list, seen, state = {}, {}, 1
    for i = 1, count do
        state = (state * 1103515245 + 12345) % 2147483648
        list[i] = string.char(97 + state % 26, 97 + state // 32 % 26, 97 + state // 1024 % 26)
    end
    for first = 1, count, 50 do table.sort({table.unpack(list, first, first + 49)}) end
    local text = table.concat(list, " ")
    for word in text:gmatch("%a+") do seen[word] = (seen[word] or 0) + 1 end
    return #text:gsub("[aeiou]", string.upper)
end

local sum = 0
for _ = 1, tonumber(arg[1]) do
    sum = sum + fibonacci(20) + size(tree(10)) + primes(10000) + words(2000)
end
print(sum)
